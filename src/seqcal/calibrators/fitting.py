"""`calibrate`: choose and fit a calibrator on some labels, and certify a threshold on the rest."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from seqcal.calibrators.base import raw_confidence
from seqcal.calibrators.calibration import Calibration, Outputs, Source, unpacked
from seqcal.calibrators.class_likelihood import checked_labels
from seqcal.calibrators.drift import Sketch
from seqcal.calibrators.selection import (
    FOLDS,
    Labelled,
    OutOfFold,
    calibrated,
    candidates,
    compare,
    cross_validate,
)
from seqcal.errors import InputError
from seqcal.metrics.samples import checked
from seqcal.names import UNCALIBRATED
from seqcal.readers.predictions import Predictions
from seqcal.scores import ClassLogits, Scores
from seqcal.scores.logits import Logits
from seqcal.thresholds.certificate import certified_threshold, check_promise
from seqcal.thresholds.units import Units, content_keys

ENOUGH_TO_FIT = 100_000
"""Calibrators have few parameters, so further labels do more for the threshold."""


def calibrate(
    outputs: Outputs,
    correct: ArrayLike | None = None,
    *,
    labels: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    max_error: float | None = 0.01,
    level: float = 0.95,
    use: str | Sequence[str] | None = None,
) -> Calibration:
    """`outputs` are predictions, evidence or confidences. Class logits take `labels` instead.

    `use` forces one calibrator, or lists those to choose from. With `max_error=None` there is no
    threshold, and no labels are held out for one.
    """
    evidence, codes = unpacked(outputs, groups)
    source, names = Source.of(evidence), candidates(use, evidence)
    if max_error is not None:
        check_promise(max_error, level)
    data, raw = _labelled(outputs, evidence, correct, labels), raw_confidence(evidence)
    features = [values for _, values in sorted(evidence.features().items())]
    units = Units.shuffled(content_keys(raw, data.correct, *features), codes)
    reference = Sketch.of(raw, codes)

    def fitted_on(count: int) -> Calibration:
        sizes = units.sizes[:count]
        rows = units.rows[: sizes.sum()]
        part = data.take(rows)
        confidence = cross_validate(names, part, sizes)
        best, comparison = compare(confidence, part.correct, sizes)
        chosen = use if isinstance(use, str) else best
        calibrator = part.fit(chosen)
        return Calibration(
            use=chosen,
            calibrator=calibrator,
            certificate=None,
            # A map's ties could only cost coverage.
            threshold_on="calibrated" if calibrator and not calibrator.rescales_only else "raw",
            source=source,
            origin=outputs.origin if isinstance(outputs, Predictions) else None,
            fitted_items=len(rows),
            comparison=comparison,
            reference=reference,
            out_of_fold=OutOfFold(rows, confidence),
        )

    enough = max(int(np.cumsum(units.sizes[:ENOUGH_TO_FIT]).searchsorted(ENOUGH_TO_FIT)) + 1, FOLDS)
    most = min(len(units.sizes), enough)
    if max_error is None:
        return fitted_on(most)
    count = 0 if names == [UNCALIBRATED] else min(len(units.sizes) // 2, enough)
    calibration = fitted_on(count or most)
    held = np.ones(len(raw), bool)
    held[units.rows[: units.sizes[:count].sum()]] = False
    on_raw = calibration.threshold_on == "raw"
    certificate = certified_threshold(
        raw[held] if on_raw else calibrated(calibration.calibrator, evidence[held]),
        data.correct[held],
        max_error,
        level,
        groups=None if codes is None else codes[held],
    )
    if certificate.more_labels:  # some of the new labels will go to fitting too
        more = ceil(certificate.more_labels * len(raw) / certificate.items)
        certificate = replace(certificate, more_labels=more)
    if certificate.threshold is None and 0 < count < most:  # there is no promise to protect
        calibration = fitted_on(most)
    return calibration.model_copy(update={"certificate": certificate})


def _labelled(
    outputs: Outputs, evidence: Scores | Logits, correct: ArrayLike | None, labels: ArrayLike | None
) -> Labelled:
    if isinstance(outputs, Predictions) and correct is None and labels is None:
        correct = outputs.correct
        labels = outputs.labels if isinstance(evidence, ClassLogits) else None
    classes = None
    if labels is not None:
        if not isinstance(evidence, ClassLogits):
            raise InputError("labels go with class logits; for anything else, give `correct`")
        classes = checked_labels(evidence, labels)
        correct = evidence.predicted == classes if correct is None else correct
    if correct is None:
        raise InputError("calibrating needs labels, and these items have none")
    return Labelled(evidence, checked(raw_confidence(evidence), correct).correct, classes)
