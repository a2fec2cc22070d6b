"""Scales for the plots, which the macros in `templates/macros` draw."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seqcal.auditing.decisions import Estimate

_MOST_STEPS = 5
_STEPS = [digit * 10.0**power for power in range(-3, 10) for digit in (1, 2, 5)]


@dataclass(frozen=True)
class Axis:
    """An axis from its first tick to its last."""

    ticks: Sequence[float]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        first, last = scale(self.ticks[0]), scale(self.ticks[-1])
        return min(max((scale(value) - first) / (last - first), 0), 1)

    def at(self, value: float) -> str:
        """The position as a share of the width, so that plots stretch and their text does not."""
        return f"{self.share(value):.2%}"


def linear_axis(low: float, high: float) -> Axis:
    """An axis with a few round ticks that holds this range."""
    for step in _STEPS:
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= _MOST_STEPS:
            break
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return Axis([round(index * step, 3) for index in range(first, last + 1)])


def spread_axis(values: Sequence[float]) -> Axis:
    """An axis for plain numbers: logarithmic where a linear one would crowd the small ones."""
    low, high = min(values), max(values)
    if low <= 0 or high <= 10 * low:
        return linear_axis(min(low, 0), high)
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    stride = math.ceil((last - first) / _MOST_STEPS)
    ticks = [10.0**power for power in range(first, last + stride, stride)]
    if last - first <= 2:
        ticks = sorted([*ticks, *(3 * tick for tick in ticks[:-1])])
    return Axis(ticks, logarithmic=True)


def axis_over(estimates: Iterable[Estimate | None], *, from_zero: bool = False) -> Axis:
    """An axis that holds these fractions and their intervals."""
    values = _extremes(estimates)
    low = 0 if from_zero else max(min(values, default=0), 0)
    return linear_axis(low, min(max(values, default=1), 1))


def difference_axis(differences: Iterable[Estimate | None]) -> Axis:
    values = [0, *_extremes(differences)]
    return linear_axis(min(values), max(values))


def _extremes(estimates: Iterable[Estimate | None]) -> list[float]:
    return [v for e in estimates if e for v in (e.value, e.low, e.high) if v is not None]


@dataclass(frozen=True)
class CountScale:
    """A logarithmic scale, since most samples usually share the top bin. One sample still shows."""

    top: int

    def share(self, count: int) -> float:
        return math.log1p(count) / math.log1p(self.top)


def count_scale(counts: Iterable[int]) -> CountScale:
    return CountScale(10 ** math.ceil(math.log10(max([10, *counts]))))
