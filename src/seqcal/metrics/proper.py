"""Accuracy and the proper scores: means of one number an item."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.intervals import Estimate, Linear, Resampling
from seqcal.metrics.samples import Floats, Samples, checked, ranked


def accuracy(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The share of right answers."""
    return float(checked(confidence, correct).correct.mean())


def brier(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The mean squared distance between confidence and outcome."""
    return float(squared_errors(ranked(confidence, correct)).mean())


def nll(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The mean of -ln(the probability given to the outcome). Infinite if one was given 0."""
    return float(surprises(ranked(confidence, correct)).mean())


def squared_errors(samples: Samples) -> Floats:
    return (samples.correct - samples.confidence) ** 2


def surprises(samples: Samples) -> Floats:
    return surprise(np.where(samples.correct, samples.confidence, 1 - samples.confidence))


def surprise(probability: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.abs(np.log(probability))


def loss_estimate(losses: Floats, plan: Resampling, most: float = 1.0) -> Estimate:
    """A mean loss, allowing for a costly mistake that the sample lacks."""
    if losses.max() == inf:  # One such item makes the population's mean infinite too.
        return Estimate(inf, inf, inf)
    # With no limit, the cost is that of an outcome too rare for the sample.
    cost = most if most < inf else float(np.log1p(len(losses)))
    return plan.around(Linear.mean(losses), up=cost / len(losses), most=most)
