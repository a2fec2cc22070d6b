"""Calibration errors: how far confidence lies from accuracy, bin by bin."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.binning import Binning, Bins, Proxy, Scheme, Side
from seqcal.metrics.samples import Floats, Integers, checked, ranked


class Reliability(NamedTuple):
    """A reliability diagram, one entry a bin. Empty bins have NaN confidence and accuracy."""

    lower: Floats
    upper: Floats
    count: Integers  # type: ignore[assignment]  # hides tuple.count
    confidence: Floats
    accuracy: Floats


def ece(
    confidence: ArrayLike,
    correct: ArrayLike,
    bins: int = 15,
    *,
    scheme: Scheme = "equal_range",
    within: tuple[float, float] = (0, 1),
    proxy: Proxy = "mean",
    closed: Side = "right",
    p: float = 1,
) -> float:
    """Expected calibration error: by default the size-weighted mean gap of bins `(lo, hi]`.

    Only confidences `within` the operating range count. A gap is the distance from a bin's
    accuracy to its `proxy`, and the gaps are combined by their p-norm.
    """
    check_power(p)
    return Binning(bins, scheme, within, proxy, closed).error(checked(confidence, correct), p)


def ace(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> float:
    """Adaptive calibration error: `ece` over bins of equal size, with no tie split."""
    return ece(confidence, correct, bins, scheme="equal_mass")


def mce(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> float:
    """Maximum calibration error: the largest gap of a non-empty equal-width bin."""
    return ece(confidence, correct, bins, p=inf)


def debiased_ece(
    confidence: ArrayLike, correct: ArrayLike, bins: int = 15, *, scheme: Scheme = "equal_range"
) -> float:
    """`ece` at p=2, with each bin's sampling variance taken off its squared gap."""
    return debiased(Binning(bins, scheme).split(ranked(confidence, correct)))


def reliability(confidence: ArrayLike, correct: ArrayLike, bins: int = 15) -> Reliability:
    """The bins behind `ece` and `mce`."""
    binning = Binning(bins)
    filled = binning.split(ranked(confidence, correct))
    count = np.zeros(bins, dtype=np.int64)
    count[filled.number] = filled.size
    means = np.full((2, bins), np.nan)
    means[:, filled.number] = filled.expected / filled.size, filled.right / filled.size
    edges = binning.even_edges()
    return Reliability(edges[:-1], edges[1:], count, *means)


def debiased(bins: Bins) -> float:
    # A lone item's gap can't be told from its noise.
    size, right, surplus = (each[bins.size > 1] for each in (bins.size, bins.right, bins.surplus))
    squares = (surplus**2 - right * (size - right) / (size - 1)) / size
    return sqrt(max(squares.sum() / bins.size.sum(), 0))


def check_power(p: float) -> None:
    if not p >= 1:
        raise InputError(f"p is {p}, and must be at least 1")
