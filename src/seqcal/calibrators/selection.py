"""Choosing a calibrator by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqcal.calibrators.base import Calibrator, calibrator_class, raw_confidence
from seqcal.catalog import CALIBRATORS
from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers
from seqcal.names import UNCALIBRATED
from seqcal.scores import Scores
from seqcal.scores.logits import Logits
from seqcal.settings import Settings

FOLDS = 5
LEAST_ITEMS = 30
"""With fewer, a standard error cannot be trusted to tell a gain from luck."""
LEVEL = 0.95


class Labelled(NamedTuple):
    evidence: Scores | Logits
    correct: NDArray[np.bool_]
    labels: Integers | None

    def take(self, rows: Integers | NDArray[np.bool_]) -> "Labelled":
        labels = None if self.labels is None else self.labels[rows]
        return Labelled(self.evidence[rows], self.correct[rows], labels)

    def fit(self, use: str) -> Calibrator | None:
        if use == UNCALIBRATED:
            return None
        return calibrator_class(use).fit([self.evidence], self.correct, self.labels)


class Candidate(Settings):
    brier: float
    """Of its out-of-fold confidences."""
    gain: float
    """How much lower that is than with no calibrator."""
    standard_error: float
    """Of the gain."""


@dataclass(frozen=True)
class OutOfFold:
    """For the input's items at `rows`, each candidate's confidence when fitted without them."""

    rows: Integers
    confidence: dict[str, Floats]


def candidates(use: str | Sequence[str] | None, evidence: Scores | Logits) -> list[str]:
    """Those named, or else all that apply. "none" always comes first."""
    if use is None:
        usable = (use for use in CALIBRATORS.entries if not calibrator_class(use).refusal(evidence))
        return [UNCALIBRATED, *usable]
    names = list(dict.fromkeys([UNCALIBRATED, *([use] if isinstance(use, str) else use)]))
    for name in names[1:]:
        if reason := calibrator_class(name).refusal(evidence):
            raise InputError(f"the calibrator '{name}' {reason}")
    return names


def cross_validate(names: list[str], data: Labelled, sizes: Integers) -> dict[str, Floats]:
    """`data` holds units of those sizes, one after another, in a random order."""
    confidence = {UNCALIBRATED: raw_confidence(data.evidence)}
    if len(data.correct) < LEAST_ITEMS or len(sizes) < 2:
        return confidence
    folds = np.repeat(np.arange(len(sizes)) % FOLDS, sizes)
    for name in names[1:]:
        confidence[name] = np.empty(len(folds))
        for held in (folds == fold for fold in range(min(FOLDS, len(sizes)))):
            fitted = data.take(~held).fit(name)
            confidence[name][held] = calibrated(fitted, data.evidence[held])
    return confidence


def calibrated(calibrator: Calibrator | None, evidence: Scores | Logits) -> Floats:
    return calibrator.confidence(evidence) if calibrator else raw_confidence(evidence)


def compare(
    confidence: dict[str, Floats], correct: NDArray[np.bool_], sizes: Integers
) -> tuple[str, dict[str, Candidate]]:
    """Of those that beat "none" beyond noise, the first within a standard error of the best."""
    from scipy.special import stdtrit  # slow to import

    losses = {name: (values - correct) ** 2 for name, values in confidence.items()}

    def gain(name: str, over: str) -> tuple[float, float]:
        totals = np.add.reduceat(losses[over] - losses[name], np.cumsum(sizes) - sizes)
        mean = totals.sum() / len(correct)
        spread = np.square(totals - mean * sizes).sum() * len(sizes) / max(len(sizes) - 1, 1)
        return float(mean), float(np.sqrt(spread) / len(correct))

    table = {}
    for name, loss in losses.items():
        mean, error = gain(name, UNCALIBRATED)
        table[name] = Candidate(brier=loss.mean(), gain=mean, standard_error=error)
    noise = stdtrit(max(len(sizes) - 1, 1), LEVEL)
    helpful = [name for name, each in table.items() if each.gain > noise * each.standard_error]
    if not helpful:
        return UNCALIBRATED, table
    best = min(helpful, key=lambda name: table[name].brier)
    return next(name for name in helpful if np.less_equal(*gain(best, name))), table
