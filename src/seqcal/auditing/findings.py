"""Everything that the audit page says of one model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqcal.auditing import figures
from seqcal.auditing.decisions import Automation, Estimate, Fix, Mistake, RiskCurve, Slice, opposed
from seqcal.auditing.evaluation import Evaluation, all_metrics
from seqcal.auditing.subject import Items, Subject
from seqcal.calibrators.calibration import Calibration
from seqcal.calibrators.fields import FieldCalibration
from seqcal.metrics.samples import Flags
from seqcal.names import UNCALIBRATED
from seqcal.readers.predictions import Predictions
from seqcal.scores import ClassLogits


class Diagram(NamedTuple):
    note: str
    bins: list[dict[str, float]]
    metrics: dict[str, Estimate]


@dataclass(frozen=True)
class Audit:
    name: str
    n: int
    verdict: str
    metrics: dict[str, Estimate]
    calibration: Calibration
    automation: Automation
    diagrams: list[Diagram]
    curve: RiskCurve
    fixes: list[Fix]
    slices: dict[str, list[Slice]]
    mistakes: list[Mistake]
    groups: int | None
    grouped_by: str | None
    judged_by: str
    missed: int
    notes: list[str]
    fields: FieldCalibration | None
    field_automation: list[Automation]

    @property
    def fix(self) -> Fix | None:
        """The chosen one, where it could be judged."""
        return next((fix for fix in self.fixes if fix.chosen and fix.name != UNCALIBRATED), None)

    @property
    def opposed(self) -> dict[str, tuple[Slice, Slice]]:
        return {column: pair for column, rows in self.slices.items() if (pair := opposed(rows))}


def examine(
    name: str,
    subject: Subject,
    calibration: Calibration,
    bins: int,
    fields: FieldCalibration | None,
) -> Audit:
    """`calibration` is fresh from `calibrate` on this subject, with a threshold asked for."""
    predictions, items = subject.predictions, subject.items
    folds = calibration.out_of_fold
    assert folds is not None
    whole = Evaluation(len(predictions), all_metrics(subject, bins))
    metrics, folded = figures.shown(whole.metrics), items.take(folds.rows)
    fixes = figures.fixes(folded, folds.confidence, calibration.use, bins)

    accepted = calibration.apply(predictions).accepted
    automation = _automation(name, calibration, items, accepted)
    certified = automation.coverage.value if automation.coverage else None

    diagrams = [Diagram("as it is", figures.reliability_rows(items.samples, bins), metrics)]
    curve = RiskCurve(name, figures.risk_points(items.samples), (), certified)
    for fix in (fix for fix in fixes if fix.chosen and fix.name != UNCALIBRATED):
        fixed = folded.samples._replace(confidence=folds.confidence[fix.name])
        note = f"{fix.name} fix, {len(fixed.correct):,} held-out items"
        diagrams.append(Diagram(note, figures.reliability_rows(fixed, bins), fix.metrics))
        if calibration.threshold_on == "calibrated":
            before = figures.risk_points(folded.samples)
            curve = RiskCurve(name, figures.risk_points(fixed), before, certified, note)

    return Audit(
        name=name,
        n=whole.n,
        verdict=whole.verdict,
        metrics=metrics,
        calibration=calibration,
        automation=automation,
        diagrams=diagrams,
        curve=curve,
        fixes=fixes,
        slices={
            column: figures.slices(subject.slices(column), len(kinds.names), bins)
            for column, kinds in subject.slicing.items()
        },
        mistakes=figures.mistakes(items.samples, _describer(predictions)),
        groups=None if items.groups is None else int(np.count_nonzero(np.bincount(items.groups))),
        grouped_by=predictions.group,
        judged_by=predictions.judged_by,
        missed=predictions.missed,
        notes=predictions.notes,
        fields=fields,
        field_automation=_field_automation(subject, fields) if fields else [],
    )


def _automation(name: str, calibration: Calibration, items: Items, accepted: Flags) -> Automation:
    """Measured on the items that certified the threshold."""
    folds, certificate = calibration.out_of_fold, calibration.certificate
    assert folds is not None and certificate is not None
    certifying = np.ones(len(accepted), bool)
    certifying[folds.rows] = certificate.items == len(accepted)
    return figures.automation(name, certificate, items.take(certifying), accepted[certifying])


def _field_automation(subject: Subject, fields: FieldCalibration) -> list[Automation]:
    accepted = fields.apply(subject.predictions).accepted
    return [
        _automation(name, fields.fields[name], subject.items.take(rows), accepted[rows])
        for name, rows in subject.predictions.categories[fields.by].members().items()
    ]


def _describer(predictions: Predictions) -> Callable[[int], Mistake]:
    ids, evidence = predictions.ids, predictions.evidence
    answers: list[np.ndarray] = []
    if predictions.texts is not None and predictions.references is not None:
        answers = [predictions.texts, predictions.references]
    elif isinstance(evidence, ClassLogits) and predictions.labels is not None:
        answers = [evidence.predicted, predictions.labels]

    def describe(row: int) -> Mistake:
        item = f"number {row + 1:,}" if ids is None else str(ids[row])
        return Mistake(item, float(predictions.confidence[row]), *(str(a[row]) for a in answers))

    return describe
