"""Geometry and colours for the plots, which the macros in `templates/macros` draw."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle

from seqcal.report.study import BASE, CONTROL
from seqcal.report.tables import Estimate

# The two references are neutral, so that colour picks out the methods on trial.
_NEUTRAL = {BASE: "#8c939d", CONTROL: "#2b313a"}
# Okabe and Ito's colour-blind safe set, then Paul Tol's muted one. No set of 15 is safe by
# itself, so every mark is also labelled with its method.
_PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#999933", "#117733", "#aa4499", "#44aa99", "#cc6677"),
)
_MOST_STEPS = 5


def colours(methods: Sequence[str]) -> dict[str, str]:
    on_trial = (method for method in methods if method not in _NEUTRAL)
    return _NEUTRAL | dict(zip(on_trial, cycle(_PALETTE)))


@dataclass(frozen=True)
class Axis:
    """A linear axis from its first tick to its last."""

    ticks: Sequence[float]

    def at(self, value: float) -> str:
        """The position as a share of the width, so that plots stretch and their text does not."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{min(max(share, 0), 1):.2%}"


def axis_over(estimates: Iterable[Estimate | None], *, from_zero: bool = False) -> Axis:
    """An axis with a few round ticks that holds these fractions and their intervals."""
    values = [v for e in estimates if e for v in (e.value, e.low, e.high) if v is not None]
    low = 0 if from_zero else max(min(values, default=0), 0)
    high = min(max(values, default=1), 1)
    for step in (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2):
        first = min(math.floor(low / step), round(1 / step) - 1)
        last = max(math.ceil(high / step), first + 1)
        if last - first <= _MOST_STEPS:
            break
    return Axis([round(index * step, 3) for index in range(first, last + 1)])


@dataclass(frozen=True)
class CountScale:
    """A logarithmic scale, since most samples usually share the top bin. One sample still shows."""

    top: int

    def share(self, count: int) -> float:
        return math.log1p(count) / math.log1p(self.top)


def count_scale(counts: Iterable[int]) -> CountScale:
    return CountScale(10 ** math.ceil(math.log10(max([10, *counts]))))
