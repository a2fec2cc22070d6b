"""An estimate with its interval, and the parts that all interval methods share."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import hypot, inf, isnan, nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.groups import Groups, grouped
from seqcal.metrics.samples import Flags, Floats, Integers, Samples, check_count


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def as_json(self) -> dict[str, float | str | None]:
        """JSON has no NaN or infinity: undefined is null, and infinite the text "Infinity"."""
        return {
            name: None if isnan(number) else "Infinity" if number == inf else number
            for name, number in self._asdict().items()
        }


UNDEFINED = Estimate(nan, nan, nan)


def shared_level(comparisons: int) -> float:
    """The level at which so many intervals all hold with 95% (Bonferroni)."""
    return 1 - 0.05 / max(comparisons, 1)


class Linear(NamedTuple):
    """A statistic that varies between samples as the mean of each item's `influence` does."""

    value: float
    influence: Floats

    @classmethod
    def mean(cls, values: Floats | Flags) -> "Linear":
        return cls(float(values.mean()), values.astype(np.float64, copy=False))


@dataclass(frozen=True)
class Resampling:
    resamples: int = 1000
    level: float = 0.95
    seed: int = 0
    groups: Groups | None = None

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
        return -NormalDist().inv_cdf(self.tail)

    def generator(self, stream: int = 0) -> np.random.Generator:
        """A fresh stream, so that no metric's interval depends on which came before it."""
        return np.random.default_rng([self.seed, stream])

    def among(self, rows: Integers | Flags | slice) -> "Resampling":
        return self if self.groups is None else replace(self, groups=self.groups.among(rows))

    def group_shifts(self, values: Floats, cells: Integers | int = 0, width: int = 1) -> Floats:
        """The groups' jackknife, stretched so that `z` acts on it as Student's t. Empty if none."""
        if self.groups is None:
            return np.zeros((0, width))
        stretch = student_bound(self.groups.degrees_of_freedom, self.tail) / self.z
        return stretch * self.groups.jackknife(values, cells, width)

    def standard_error(self, influence: Floats) -> float:
        """That of the mean. Groups never make it less than that of independent items."""
        between = np.linalg.norm(self.group_shifts(influence)) / len(influence)
        return max(float(between), float(influence.std()) / sqrt(len(influence)))

    def allow_for_unseen(self, margin: float, step: float) -> float:
        """Widen a margin for outcomes too rare to be in the sample, which no resample shows.

        One of them would move the value by `step`. A margin of 0 becomes about Wilson's for no
        events, and a large one hardly changes.
        """
        return hypot(margin, self.z**2 * step)

    def bounded(
        self, value: float, low: float, high: float, *, least: float = 0.0, most: float = 1.0
    ) -> Estimate:
        """An estimate whose interval holds the value and stays between `least` and `most`."""
        if isnan(value):
            return UNDEFINED
        if self.groups is not None and len(self.groups.sizes) == 1:
            low, high = least, most  # One group says nothing of how groups differ.
        return Estimate(
            float(value), float(min(max(low, least), value)), float(max(min(high, most), value))
        )

    def around(
        self, statistic: Linear, *, down: float = 0.0, up: float = 0.0, most: float = 1.0
    ) -> Estimate:
        """A score interval: like Wilson's, it leans the way that the rare large influences do.

        `down` and `up` say how far one outcome that the sample lacks would move the value.
        """
        value, total = statistic.value, len(statistic.influence)
        centred = statistic.influence - statistic.influence.mean()
        squares = np.einsum("i,i", centred, centred)
        z, margin, lean = self.z, 0.0, 0.0
        if sqrt(squares / total) > 1e-12:  # Less is rounding.
            z *= max(float(np.linalg.norm(self.group_shifts(centred))) / sqrt(squares), 1)
            lean = z**2 * np.einsum("i,i,i", centred, centred, centred) / squares / (2 * total)
            margin = hypot(z * sqrt(squares) / total, lean)
        below, above = max(margin - lean, z**2 * down), max(margin + lean, z**2 * up)
        return self.bounded(value, value - below, value + above, most=most)

    def share(self, flags: Flags) -> Estimate:
        """Wilson's interval, on as many independent items as the groups are worth."""
        count, total, z = int(flags.sum()), len(flags), self.z
        if self.groups is not None and 0 < count < total:
            z *= self.standard_error(flags.astype(np.float64)) / sqrt(flags.var() / total)
        low, high = wilson_bound(count, total, np.array([-z, z]))
        return self.bounded(count / total, low, high)


def ranked_with(
    samples: Samples, groups: ArrayLike | None, plan: Resampling
) -> tuple[Samples, Resampling]:
    """The samples by rising confidence, and a plan that knows their groups."""
    if groups is None:
        return samples.sorted_by_size(), plan
    order = np.argsort(samples.keys())
    samples = samples.take(order)
    return samples, replace(plan, groups=grouped(groups, order, *samples))


@lru_cache
def student_bound(freedom: float, tail: float) -> float:
    """What Student's t exceeds with that chance. Importing scipy takes longer than an evaluation.

    With t = sqrt(freedom) / tan(angle), the angle's density goes as sin(angle) ** (freedom - 1).
    """
    angles = np.linspace(0, np.pi / 2, 2**15)
    density = np.sin(angles) ** (freedom - 1)
    mass = np.cumsum(density) - (density + density[0]) / 2
    return sqrt(freedom) / float(np.tan(np.interp(2 * tail * mass[-1], mass, angles)))


def wilson_bound(successes: ArrayLike, trials: ArrayLike, z: float | Floats) -> Floats:
    """Wilson's bound on a proportion: the upper one for positive `z`, the lower for negative."""
    n = np.asarray(trials, dtype=np.float64)
    k = np.clip(successes, 0, n)
    return (k + z**2 / 2 + z * np.sqrt(k * (n - k) / n + z**2 / 4)) / (n + z**2)


def shrink(values: Floats, amounts: Floats) -> Floats:
    """Move each value towards 0 by its amount, and stop there."""
    return np.sign(values) * np.maximum(np.abs(values) - amounts, 0)
