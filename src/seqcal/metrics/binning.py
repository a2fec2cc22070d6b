"""Cuts ranked samples into bins, and totals each."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Literal, NamedTuple, get_args

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers, Samples, check_choice, check_count
from seqcal.metrics.surplus import equal_mass_surplus, equal_range_surplus

Scheme = Literal["equal_range", "equal_mass"]
Proxy = Literal["mean", "lower", "center", "upper"]
Side = Literal["right", "left"]


class Bins(NamedTuple):
    """The non-empty bins: their numbers, sizes, right answers and promised right answers."""

    number: Integers
    size: Integers
    right: Integers
    expected: Floats

    @property
    def surplus(self) -> Floats:
        """Right answers beyond those that the confidences promise."""
        return self.right - self.expected

    def error(self, p: float = 1) -> float:
        return float(self.norm(self.surplus, p))

    def norm(self, surplus: Floats, p: float) -> Floats:
        """The size-weighted p-norm of the gaps, for each row of surpluses."""
        if p == 1:
            return np.abs(surplus).sum(axis=-1) / self.size.sum()
        gaps = np.abs(surplus) / self.size
        largest = gaps.max(axis=-1)
        if p == inf:
            return largest
        # Small gaps would underflow at a large p.
        relative = gaps / np.maximum(largest, np.finfo(float).tiny)[..., None]
        return largest * np.average(relative**p, axis=-1, weights=self.size) ** (1 / p)


@dataclass(frozen=True)
class Binning:
    bins: int = 15
    scheme: Scheme = "equal_range"
    within: tuple[float, float] = (0, 1)
    proxy: Proxy = "mean"
    closed: Side = "right"

    def __post_init__(self) -> None:
        check_count("bins", self.bins)
        for name, choices in {"scheme": Scheme, "proxy": Proxy, "closed": Side}.items():
            check_choice(name, getattr(self, name), get_args(choices))
        if np.shape(self.within) != (2,) or not 0 <= self.within[0] < self.within[1] <= 1:
            raise InputError(f"within is {self.within}, and must be a range such as (0.5, 1)")

    def error(self, samples: Samples, p: float) -> float:
        """Of samples in any order. The usual settings need no sort."""
        if (p, *self.within, self.proxy, self.closed) != (1, 0, 1, "mean", "right"):
            return self.split(samples.sorted_by_size()).error(p)
        total = len(samples.correct)
        if self.scheme == "equal_range":
            surplus = equal_range_surplus(samples, self.bins)
        else:
            surplus = equal_mass_surplus(samples, self._run_starts(total) - 1)
        return float(np.abs(surplus).sum()) / total

    def rows(self, samples: Samples) -> slice:
        """The ranked samples in the operating range, which includes both its ends."""
        start = np.searchsorted(samples.confidence, self.within[0], side="left")
        end = np.searchsorted(samples.confidence, self.within[1], side="right")
        if start == end:
            raise InputError(f"no confidence lies within {self.within}")
        return slice(start, end)

    def split(self, samples: Samples) -> Bins:
        confidence, correct = samples.take(self.rows(samples))
        edges = self.even_edges() if self.scheme == "equal_range" else self._quantiles(confidence)
        cuts = np.searchsorted(confidence, edges[1:-1], side=self.closed)
        starts, sizes = np.append(0, cuts), np.diff(cuts, prepend=0, append=len(confidence))
        number = np.flatnonzero(sizes)
        right = np.add.reduceat(correct, starts[number], dtype=np.int64)
        if self.proxy == "mean":
            return Bins(number, sizes[number], right, np.add.reduceat(confidence, starts[number]))
        lower, upper = edges[number], edges[number + 1]
        proxy = {"lower": lower, "center": (lower + upper) / 2, "upper": upper}[self.proxy]
        return Bins(number, sizes[number], right, proxy * sizes[number])

    def even_edges(self) -> Floats:
        # Only one division of integers rounds as a written decimal does; linspace moves some
        # scores across an edge.
        (a, b), (c, d) = (Fraction(str(end)).as_integer_ratio() for end in self.within)
        bins = int(self.bins)
        return np.array(
            [(a * d * (bins - k) + c * b * k) / (b * d * bins) for k in range(bins + 1)]
        )

    def _quantiles(self, confidence: Floats) -> Floats:
        """Each edge is a sample's own score."""
        starts = self._run_starts(len(confidence))
        inner = confidence[starts - 1 if self.closed == "right" else starts]
        return np.concatenate([self.within[:1], inner, self.within[1:]])

    def _run_starts(self, total: int) -> Integers:
        """The ranks between runs of equal size, the longer ones first."""
        runs = min(self.bins, total)
        size, longer = divmod(total, runs)
        return np.arange(1, runs) * size + np.minimum(np.arange(1, runs), longer)
