"""A calibrator and a certified threshold for each field, since users automate field by field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from seqcal.calibrators.calibration import Applied, Calibration, Source, unpacked
from seqcal.calibrators.drift import Drift
from seqcal.calibrators.fitting import calibrate
from seqcal.errors import InputError, nearest
from seqcal.files import read_json, write_json
from seqcal.metrics.samples import Integers
from seqcal.names import UNCALIBRATED
from seqcal.readers.origin import Origin
from seqcal.readers.predictions import Predictions
from seqcal.readers.text_files import member
from seqcal.readers.wording import counted

LEAST_LABELS = 100
"""Half of fewer can hardly show that a calibrator helps, so the field would get none."""
MOST_FIELDS = 200


@dataclass(frozen=True)
class FieldDrift(Drift):
    field: str

    @property
    def explanation(self) -> str:
        return f"Of all fields, {self.field!r} has moved most. {super().explanation}"


@dataclass(frozen=True)
class FieldCalibration:
    by: str
    """The category that holds each item's field."""
    fields: dict[str, Calibration]
    shared: Calibration
    """Fitted on all fields together. It has no threshold: a pooled one holds for no one field."""

    @property
    def source(self) -> Source:
        return self.shared.source

    @property
    def origin(self) -> Origin | None:
        return self.shared.origin

    @property
    def features(self) -> list[str]:
        return sorted({n for each in (self.shared, *self.fields.values()) for n in each.features})

    def borrows(self, field: str) -> bool:
        """Whether it had too few labels for a calibrator of its own."""
        return self.fields[field].reference.items < LEAST_LABELS

    @property
    def explanation(self) -> str:
        """What is promised, and what is not."""
        certificates = [each.certificate for each in self.fields.values() if each.certificate]
        said = []
        if certificates:
            first, count = certificates[0], len(certificates)
            certified = sum(each.threshold is not None for each in certificates)
            said.append(
                f"{certified} of {counted(count, 'field')} can be certified for "
                f"{100 * first.max_error:g}% error, at level {first.level:g} for each field alone."
            )
            if count > 1:
                joint = max(1 - count * (1 - first.level), 0)
                said.append(f"For all {count} together, the level is at least {joint:.4g}.")
        if few := [repr(name) for name in self.fields if self.borrows(name)]:
            said.append(
                f"With under {LEAST_LABELS} labels, the calibrator shared by all fields serves "
                f"{', '.join(few)}, and may not suit. A threshold is never shared."
            )
        return " ".join(said)

    def apply(self, predictions: Predictions) -> Applied:
        """A field that had no labels gets the shared calibrator, and goes to review.

        The drift is that of the field which is nearest to its limit, or furthest beyond it.
        """
        self.shared.check_origin(predictions)
        members = _members(predictions, self.by)
        if not members:
            return self.shared.apply(predictions)
        confidence, accepted = np.empty(len(predictions)), np.empty(len(predictions), bool)
        evidence, groups = unpacked(predictions, None)
        drifts = []
        for name, rows in members.items():
            confidence[rows], accepted[rows], drift = self.fields.get(name, self.shared).apply(
                evidence[rows], groups=None if groups is None else groups[rows]
            )
            drifts.append(FieldDrift(**vars(drift), field=name))
        # An unknown field has no past of its own to drift from.
        known = [drift for drift in drifts if drift.field in self.fields]
        worst = max(known or drifts, key=lambda drift: drift.distance / drift.limit)
        return Applied(confidence, accepted, worst)

    def reviewed(self, predictions: Predictions) -> Iterator[str]:
        """Why all of a field's items go to review, for each such field."""
        for name, rows in _members(predictions, self.by).items():
            own = self.fields.get(name)
            if not own or not own.certificate or own.certificate.threshold is None:
                cause = "has no certified threshold" if own else "had no labels"
                yield f"{name!r} {cause}, so all of it goes to review: {counted(len(rows), 'item')}"

    def save(self, path: str | PathLike[str]) -> None:
        fields = {name: each.model_dump() for name, each in self.fields.items()}
        write_json(
            Path(path), {"by": self.by, "fields": fields, "shared": self.shared.model_dump()}
        )

    @classmethod
    def load(cls, path: str | PathLike[str], *, trust: Sequence[str] = ()) -> Self:
        content = read_json(Path(path))
        by = member(content, "by", str, path)
        fields = {
            name: Calibration.of(each, f"{path}, field {name!r}", trust)
            for name, each in member(content, "fields", dict, path).items()
        }
        return cls(by, fields, Calibration.of(content.get("shared"), f"{path}, 'shared'", trust))


def load_calibration(path: Path, trust: Sequence[str]) -> Calibration | FieldCalibration:
    """Whichever of the two the file holds."""
    return (FieldCalibration if "by" in read_json(path) else Calibration).load(path, trust=trust)


def calibrate_fields(
    predictions: Predictions,
    by: str = "field",
    *,
    groups: ArrayLike | None = None,
    max_error: float | None = 0.01,
    level: float = 0.95,
    use: str | Sequence[str] | None = None,
) -> FieldCalibration:
    """`calibrate`, with its settings, on each value of the category `by` apart.

    A field with few labels takes the calibrator of all fields together. Its threshold is on its
    raw confidence, which no label has shaped, so all of its own labels can certify that.
    """
    members = _members(predictions, by)
    if len(members) > MOST_FIELDS:
        raise InputError(
            f"{by!r} has {len(members):,} different values, and at most {MOST_FIELDS} can be fields"
        )
    shared = calibrate(predictions, groups=groups, max_error=None, use=use)
    (evidence, codes), correct = unpacked(predictions, groups), predictions.samples.correct
    labels = predictions.labels if evidence.kind == "classes" else None

    def own(rows: Integers) -> Calibration:
        few = len(rows) < LEAST_LABELS
        found = calibrate(
            evidence[rows],
            correct[rows],
            labels=None if labels is None else labels[rows],
            groups=None if codes is None else codes[rows],
            max_error=max_error,
            level=level,
            use=UNCALIBRATED if few else use,
        )
        borrowed = {"use": shared.use, "calibrator": shared.calibrator}
        return found.model_copy(update=borrowed) if few else found

    return FieldCalibration(by, {name: own(rows) for name, rows in members.items()}, shared)


def _members(predictions: Predictions, by: str) -> dict[str, Integers]:
    if not isinstance(predictions, Predictions):
        raise InputError(f"fields need Predictions, with the category {by!r}")
    if by not in predictions.categories:
        raise InputError(f"there is no category {by!r}; {nearest(by, predictions.categories)}")
    return predictions.categories[by].members()
