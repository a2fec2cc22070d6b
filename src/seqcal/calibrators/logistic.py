"""Logistic regression on the log-odds of a confidence, which several calibrators share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.calibrators.base import Calibrator, raw_confidence
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence

MOST_STEPS = 100
TOLERANCE = 1e-10
SLIGHT_PENALTY = 1e-6
"""Settles the weight of a constant column, and moves no other."""


class LogOddsMap(Calibrator):
    log_odds_range: tuple[float, float]
    """Confidences of 0 and 1 have infinite log-odds, and are given these."""

    def log_odds(self, batch: Evidence) -> Floats:
        return _log_odds(raw_confidence(batch)).clip(*self.log_odds_range)


def bounded_log_odds(confidence: Floats) -> tuple[Floats, tuple[float, float]]:
    """0 and 1 go just beyond the other scores, where rounded ones cannot dominate a fit."""
    log_odds = _log_odds(confidence)
    finite = log_odds[np.isfinite(log_odds)]
    bounds = float(finite.min(initial=0) - 1), float(finite.max(initial=0) + 1)
    return log_odds.clip(*bounds), bounds


def softened(correct: NDArray[np.bool_]) -> Floats:
    """Platt's targets, by which no finite sample proves a probability of 0 or 1."""
    right = np.count_nonzero(correct)
    return np.where(correct, (right + 1) / (right + 2), 1 / (len(correct) - right + 2))


def sigmoid(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def regress(
    columns: list[Floats], correct: NDArray[np.bool_], penalties: ArrayLike = SLIGHT_PENALTY
) -> tuple[float, list[float]]:
    """The intercept and weights, by Newton's method with a ridge penalty on each weight."""
    design, targets = np.array([np.ones(len(correct)), *columns]), softened(correct)
    ridge = np.append(SLIGHT_PENALTY, np.broadcast_to(penalties, len(columns)))

    def loss(weights: Floats) -> float:
        log_odds = weights @ design
        return np.logaddexp(0, log_odds).sum() - targets @ log_odds + ridge @ weights**2 / 2

    weights = np.zeros(len(design))
    least = loss(weights)
    for _ in range(MOST_STEPS):
        chances = sigmoid(weights @ design)
        slope = design @ (chances - targets) + ridge * weights
        step = np.linalg.solve(
            design * (chances * (1 - chances)) @ design.T + np.diag(ridge), slope
        )
        if slope @ step < TOLERANCE * len(correct):
            weights -= step
            break
        while (reached := loss(weights - step)) > least:
            step /= 2
        weights, least = weights - step, reached
    return float(weights[0]), weights[1:].tolist()


def regress_rising(columns: list[Floats], correct: NDArray[np.bool_]) -> tuple[float, list[float]]:
    """As `regress`, with a column left out where its weight would be negative (Kull et al.)."""
    intercept, weights = regress(columns, correct)
    if min(weights, default=0) >= 0:
        return intercept, weights
    worst = int(np.argmin(weights))
    intercept, weights = regress_rising(columns[:worst] + columns[worst + 1 :], correct)
    return intercept, [*weights[:worst], 0.0, *weights[worst:]]


def _log_odds(confidence: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(confidence) - np.log1p(-confidence)
