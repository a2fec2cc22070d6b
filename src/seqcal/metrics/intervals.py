"""An estimate with its interval, and the parts that all interval methods share."""

from dataclasses import dataclass
from math import hypot
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, check_count


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Resampling:
    resamples: int
    level: float
    seed: int

    def __post_init__(self) -> None:
        check_count("resamples", self.resamples)
        if not 0 < self.level < 1:
            raise InputError(f"level is {self.level}, and must be a fraction such as 0.95")

    @property
    def tail(self) -> float:
        """The chance of missing the truth on one side."""
        return (1 - self.level) / 2

    @property
    def z(self) -> float:
        return normal_score(self.tail)

    def generator(self) -> np.random.Generator:
        """A fresh stream, so that no metric's interval depends on which came before it."""
        return np.random.default_rng(self.seed)

    def allow_for_unseen(self, margin: float, total: int) -> float:
        """Widen a margin for outcomes too rare to be in the sample, which no resample shows.

        A margin of 0 becomes about Wilson's for no events, and a large one hardly changes.
        """
        return hypot(margin, self.z**2 / total)


def normal_score(tail: float) -> float:
    return -NormalDist().inv_cdf(tail)


def bounded(value: float, low: float, high: float, *, least: float = 0.0) -> Estimate:
    """An estimate whose interval holds the value and stays between `least` and 1."""
    return Estimate(
        float(value), float(min(max(low, least), value)), float(max(min(high, 1.0), value))
    )


def wilson_bound(successes: ArrayLike, trials: ArrayLike, z: float) -> Floats:
    """Wilson's bound on a proportion: the upper one for positive `z`, the lower for negative."""
    n = np.asarray(trials, dtype=np.float64)
    k = np.clip(successes, 0, n)
    return (k + z**2 / 2 + z * np.sqrt(k * (n - k) / n + z**2 / 4)) / (n + z**2)


def shrink(values: Floats, amounts: Floats) -> Floats:
    """Move each value towards 0 by its amount, and stop there."""
    return np.sign(values) * np.maximum(np.abs(values) - amounts, 0)
