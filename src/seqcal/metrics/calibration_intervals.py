"""Intervals for calibration errors, which noise inflates: it widens a gap more than it narrows."""

from math import ceil, floor, sqrt

import numpy as np

from seqcal.metrics.calibration import Bins, equal_width_bins
from seqcal.metrics.intervals import (
    Estimate,
    Resampling,
    bounded,
    normal_score,
    shrink,
    wilson_bound,
)
from seqcal.metrics.samples import Floats, Integers, Samples

FLOOR_QUANTILE = 0.95
FLOOR_SLICES = 120
BISECTIONS = 12


def mean_gap_estimate(samples: Samples, bins: Bins, plan: Resampling) -> Estimate:
    """ECE or ACE. Only the lower end needs to allow for the bias."""
    value, total = bins.mean_gap, len(samples.confidence)
    signed = np.repeat(np.where(bins.surplus < 0, -1, 1), bins.size)
    spread = np.std(signed * (samples.correct - samples.confidence)) / sqrt(total)
    high = value + plan.allow_for_unseen(plan.z * float(spread), total)
    return bounded(value, _least_plausible_gap(bins, plan), high)


def largest_gap_estimate(bins: Bins, plan: Resampling) -> Estimate:
    """MCE, from bounds on each bin's accuracy: the sparse bins that decide it defeat resampling."""
    confidence = bins.expected / bins.size

    def reach(z: float) -> tuple[Floats, Floats]:
        # The half is a continuity correction.
        lower = wilson_bound(bins.right - 0.5, bins.size, -z)
        upper = wilson_bound(bins.right + 0.5, bins.size, z)
        return lower - confidence, upper - confidence

    # Any bin can raise the lower end by chance, so the bins share its tail.
    least, most = reach(normal_score(plan.tail / len(bins.size)))
    low = np.maximum(least, -most).max()
    return bounded(bins.largest_gap, low, np.abs(reach(plan.z)).max())


def noise_floor(samples: Samples, bins: int, plan: Resampling) -> Estimate:
    """The ECE that a perfectly calibrated model stays under 95% of the time."""
    # In a thin slice of a bin the confidences are near enough equal for one binomial draw.
    slices_per_bin = ceil(FLOOR_SLICES / bins)
    slices = equal_width_bins(samples, bins * slices_per_bin)
    surplus = _draw_right(slices.size, slices.expected, plan) - slices.expected
    _, first_slices = np.unique(slices.number // slices_per_bin, return_index=True)
    gaps = np.abs(np.add.reduceat(surplus, first_slices, axis=1)).sum(axis=1)
    draws = np.sort(gaps) / len(samples.confidence)

    rank = FLOOR_QUANTILE * plan.resamples
    margin = plan.z * sqrt(rank * (1 - FLOOR_QUANTILE))
    ranks = np.array([ceil(rank), floor(rank - margin), ceil(rank + margin) + 1])
    return bounded(*draws.take(ranks - 1, mode="clip"))


def _least_plausible_gap(bins: Bins, plan: Resampling) -> float:
    """The smallest true error under which a parametric bootstrap still reaches the observed one."""
    total = bins.size.sum()
    count_noise = (
        plan.generator().multinomial(total, bins.size / total, plan.resamples) / bins.size - 1
    )

    def plausible(gap: float) -> bool:
        surplus = _concentrated(bins, gap * total)
        right = _draw_right(bins.size, bins.expected + surplus, plan)
        draws = np.abs(right - bins.expected + count_noise * surplus).sum(axis=1) / total
        return bool(np.mean(draws >= bins.mean_gap * (1 - 1e-9)) >= plan.tail)

    low, high = 0.0, bins.mean_gap
    if plausible(low):
        return low
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (low, middle) if plausible(middle) else (middle, high)
    return low


def _concentrated(bins: Bins, size: float) -> Floats:
    """The surpluses, each shrunk by the same number of standard errors to a total of `size`.

    That leaves the error in the bins that show it most surely, where noise inflates it most.
    """
    smoothed = (bins.right + 1) / (bins.size + 2)
    spread = np.sqrt(bins.size * smoothed * (1 - smoothed))
    knots = np.append(np.sort(np.abs(bins.surplus) / spread)[::-1], 0)
    sizes = np.abs(shrink(bins.surplus, knots[:, None] * spread)).sum(axis=1)
    return shrink(bins.surplus, np.interp(size, sizes, knots) * spread)


def _draw_right(size: Integers, expected: Floats, plan: Resampling) -> Integers:
    """Right answers in each bin, one row a resample."""
    chance = np.clip(expected / size, 0, 1)
    # Drawing bin by bin lets NumPy reuse each bin's set-up.
    shape = len(size), plan.resamples
    return plan.generator().binomial(size[:, None], chance[:, None], shape).T
