"""A finished model's threshold, above which a result can skip review."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from seqcal.calibrators.base import Calibrator
from seqcal.errors import InputError
from seqcal.files import read_json, write_json
from seqcal.metrics.samples import Flags, Floats
from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.thresholds import Certificate, certified_threshold

THRESHOLD_FILE = "threshold.json"


@dataclass(frozen=True)
class Threshold:
    calibrator: str
    """The one whose confidence it is for, or `none`."""
    certificate: Certificate

    @classmethod
    def certify(
        cls,
        check: Predictions,
        calibrators: Mapping[str, Calibrator],
        max_error: float,
        level: float,
    ) -> Self:
        """For the first calibrator, unless that only rescales: its ties would cost coverage."""
        name = next(iter(calibrators), None)
        if name is None or calibrators[name].rescales_only:
            name = UNCALIBRATED
        confidence = check.confidence[name]
        return cls(name, certified_threshold(confidence, check.correct, max_error, level))

    def with_alternatives(self, check: Predictions) -> list[Self]:
        """Itself, and what the same promise would give for each other confidence."""
        promise = self.certificate.max_error, self.certificate.level
        others = (
            type(self)(name, certified_threshold(confidence, check.correct, *promise))
            for name, confidence in check.confidence.items()
            if name != self.calibrator
        )
        return [self, *others]

    def accepts(self, confidence: Mapping[str, Floats]) -> Flags:
        """`confidence` is by calibrator. Without a certified threshold, nothing is accepted."""
        least = self.certificate.threshold
        return confidence[self.calibrator] >= (np.inf if least is None else least)

    def save(self, model: Path) -> None:
        write_json(model / THRESHOLD_FILE, asdict(self))

    @classmethod
    def load(cls, model: Path) -> Self:
        content = read_json(path := model / THRESHOLD_FILE)
        try:
            return cls(content["calibrator"], Certificate(**content["certificate"]))
        except (KeyError, TypeError) as error:
            raise InputError(f"{path}: not a threshold that seqcal wrote: {error}") from None
