"""A chosen and fitted calibrator with its certified threshold, as a file that can be applied."""

from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, SerializeAsAny, ValidationError

from seqcal.calibrators.base import Calibrator, calibrator_class, raw_confidence
from seqcal.calibrators.drift import Drift, Sketch
from seqcal.calibrators.selection import Candidate, OutOfFold, calibrated
from seqcal.errors import InputError
from seqcal.files import read_json, write_json
from seqcal.metrics.groups import group_codes
from seqcal.metrics.samples import Floats
from seqcal.names import UNCALIBRATED
from seqcal.readers.origin import Origin
from seqcal.readers.predictions import Predictions
from seqcal.scores import Scores
from seqcal.scores.evidence import Kind
from seqcal.scores.logits import Logits
from seqcal.settings import Settings
from seqcal.thresholds import Certificate

Outputs = Predictions | Scores | Logits | ArrayLike


class Applied(NamedTuple):
    confidence: Floats
    accepted: NDArray[np.bool_]
    """False throughout where no threshold is certified."""
    drift: Drift


class Source(Settings):
    """What the confidences were made from. A calibration means nothing for any other."""

    kind: Kind
    classes: int | None
    score: str | None
    """The name of the confidence score, where it is not the default."""
    combination: str | None = None

    @classmethod
    def of(cls, evidence: Scores | Logits) -> Self:
        made = partial(cls, kind=evidence.kind, combination=evidence.combination)
        if isinstance(evidence, Scores):
            return made(classes=None, score=evidence.score_name)
        return made(classes=evidence.classes, score=None)

    def __str__(self) -> str:
        how = f" ({self.combination})" if self.combination else ""
        if self.kind == "scores":
            return f"the score '{self.score}'{how}" if self.score else f"plain confidences{how}"
        what = {"classes": "a classifier", "frames": "CTC frames", "steps": "decoder steps"}
        return f"the logits of {what[self.kind]} with {self.classes} classes{how}"


class Calibration(Settings, arbitrary_types_allowed=True):
    use: str
    """The chosen calibrator's name, or "none"."""
    calibrator: SerializeAsAny[Calibrator] | None
    certificate: Certificate | None
    """None where no threshold was asked for."""
    threshold_on: Literal["raw", "calibrated"]
    """Which confidence the threshold is compared with."""
    source: Source
    origin: Origin | None
    """How the labelled items were read, if from a file."""
    fitted_items: int
    comparison: dict[str, Candidate]
    reference: Sketch
    out_of_fold: OutOfFold | None = Field(default=None, exclude=True, repr=False)
    """Not saved."""

    @property
    def features(self) -> list[str]:
        """Those that new items must come with."""
        return self.calibrator.features if self.calibrator else []

    def check_origin(self, outputs: Outputs) -> None:
        if self.origin and isinstance(outputs, Predictions) and outputs.origin:
            self.origin.check(outputs.origin)

    def apply(self, outputs: Outputs, *, groups: ArrayLike | None = None) -> Applied:
        self.check_origin(outputs)
        if isinstance(outputs, Predictions) and not len(outputs):
            mean = self.reference.mean
            return Applied(np.empty(0), np.empty(0, bool), Drift(0.0, 1.0, mean, mean))
        evidence, codes = unpacked(outputs, groups)
        if (source := Source.of(evidence)) != self.source:
            raise InputError(f"this calibration is for {self.source}, and was given {source}")
        if missing := self.features and sorted(self.features - evidence.features().keys()):
            raise InputError(f"this calibration also needs the features: {', '.join(missing)}")
        raw, confidence = raw_confidence(evidence), calibrated(self.calibrator, evidence)
        threshold = self.certificate.threshold if self.certificate else None
        ranked = raw if self.threshold_on == "raw" else confidence
        accepted = ranked >= (np.inf if threshold is None else threshold)
        return Applied(confidence, accepted, self.reference.drift(raw, codes))

    def save(self, path: str | PathLike[str]) -> None:
        write_json(Path(path), self.model_dump())

    @classmethod
    def load(cls, path: str | PathLike[str], *, trust: Sequence[str] = ()) -> Self:
        """Importing runs code, so a `module:object` in the file must also be listed in `trust`."""
        return cls.of(read_json(Path(path)), path, trust)

    @classmethod
    def of(cls, content: Any, place: object, trust: Sequence[str]) -> Self:
        """From what `save` wrote at that place."""
        use = content.get("use") if isinstance(content, dict) else None
        try:
            if not isinstance(use, str):
                raise InputError("it names no calibrator to 'use'")
            if ":" in use and use not in trust:
                raise InputError(f"it would import '{use}'; to allow that, pass trust=['{use}']")
            fields: Any = content.get("calibrator")
            fitted = None if use == UNCALIBRATED else calibrator_class(use).model_validate(fields)
            return cls.model_validate(content | {"calibrator": fitted})
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        except InputError as error:
            cause = str(error)
        raise InputError(f"{place}: cannot be used as a calibration: {cause}")


def unpacked(
    outputs: Outputs, groups: ArrayLike | None
) -> tuple[Scores | Logits, NDArray[np.int64] | None]:
    """The evidence, and each item's group: as given, or else as the predictions have it."""
    evidence: Any = outputs
    if isinstance(outputs, Predictions):
        evidence, groups = outputs.evidence, outputs.groups() if groups is None else groups
    if not isinstance(evidence, Scores | Logits):
        evidence = Scores(evidence)
    if not len(evidence):
        raise InputError("there are no items")
    return evidence, None if groups is None else group_codes(groups, len(evidence))
