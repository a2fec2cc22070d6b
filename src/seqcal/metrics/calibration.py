"""Calibration errors: how far confidence lies from accuracy, bin by bin."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.samples import Floats, Integers, Samples, check_count, ranked


class Bins(NamedTuple):
    """The non-empty bins: their numbers, sizes, right answers and summed confidence."""

    number: Integers
    size: Integers
    right: Integers
    expected: Floats

    @property
    def surplus(self) -> Floats:
        """Right answers beyond those that the confidences promise."""
        return self.right - self.expected

    @property
    def mean_gap(self) -> float:
        return float(np.abs(self.surplus).sum() / self.size.sum())

    @property
    def largest_gap(self) -> float:
        return float(np.abs(self.surplus / self.size).max())


class Reliability(NamedTuple):
    """A reliability diagram, one entry a bin. Empty bins have NaN confidence and accuracy."""

    lower: Floats
    upper: Floats
    count: Integers  # type: ignore[assignment]  # hides tuple.count
    confidence: Floats
    accuracy: Floats


def ece(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> float:
    """Expected calibration error: the size-weighted mean gap of equal-width bins `(lo, hi]`."""
    return equal_width_bins(ranked(confidence, correct), bins).mean_gap


def ace(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> float:
    """Adaptive calibration error: the same over bins of equal size, with no tie split."""
    return equal_mass_bins(ranked(confidence, correct), bins).mean_gap


def mce(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> float:
    """Maximum calibration error: the largest gap of a non-empty equal-width bin."""
    return equal_width_bins(ranked(confidence, correct), bins).largest_gap


def reliability(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> Reliability:
    """The bins behind `ece` and `mce`."""
    filled = equal_width_bins(ranked(confidence, correct), bins)
    count = np.zeros(bins, dtype=np.int64)
    count[filled.number] = filled.size
    means = np.full((2, bins), np.nan)
    means[:, filled.number] = filled.expected / filled.size, filled.right / filled.size
    edges = bin_edges(bins)
    return Reliability(edges[:-1], edges[1:], count, *means)


def bin_edges(bins: int) -> Floats:
    check_count("bins", bins)
    # Only k/M rounds as a written decimal does; linspace moves some scores across an edge.
    return np.arange(bins + 1) / bins


def equal_width_bins(samples: Samples, bins: int) -> Bins:
    return _split(samples, bin_edges(bins)[1:])


def equal_mass_bins(samples: Samples, bins: int) -> Bins:
    check_count("bins", bins)
    total = len(samples.confidence)
    runs = np.arange(1, min(bins, total) + 1)
    size, longer = divmod(total, len(runs))
    ends = runs * size + np.minimum(runs, longer)
    return _split(samples, samples.confidence[ends - 1])


def _split(samples: Samples, upper_edges: Floats) -> Bins:
    """Total ranked samples in bins that include their upper edge."""
    ends = np.searchsorted(samples.confidence, upper_edges, side="right")
    sizes = np.diff(ends, prepend=0)
    number = np.flatnonzero(sizes)
    starts = (ends - sizes)[number]
    right = np.add.reduceat(samples.correct, starts, dtype=np.int64)
    return Bins(number, sizes[number], right, np.add.reduceat(samples.confidence, starts))
