"""Intervals for calibration errors, which noise inflates: it widens a gap more than it narrows."""

from dataclasses import replace
from math import ceil, floor, inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.bin_noise import Residuals, group_noise
from seqcal.metrics.binning import Binning, Bins
from seqcal.metrics.calibration import check_power, debiased
from seqcal.metrics.intervals import Estimate, Resampling, ranked_with, shrink, wilson_bound
from seqcal.metrics.samples import Floats, Integers, Samples, checked

FLOOR_QUANTILE = 0.95
FLOOR_SLICES = 120
BISECTIONS = 12


def ece_estimate(
    confidence: ArrayLike,
    correct: ArrayLike,
    bins: int = 15,
    *,
    p: float = 1,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
    **settings: Any,
) -> Estimate:
    """`ece` under any of its settings, with an interval."""
    check_power(p)
    binning = Binning(bins, **settings)
    plan = Resampling(resamples, level, seed)
    samples, plan = ranked_with(checked(confidence, correct), groups, plan)
    rows, filled = binning.rows(samples), binning.split(samples)
    samples = samples.take(rows)
    if binning.proxy != "mean":
        samples = Samples(np.repeat(filled.expected / filled.size, filled.size), samples.correct)
    return gap_estimate(samples, filled, plan.among(rows), p)


def gap_estimate(samples: Samples, bins: Bins, plan: Resampling, p: float = 1) -> Estimate:
    """The p-norm of the gaps. Only the lower end needs to allow for the bias."""
    residuals = Residuals.of_ranked(samples, bins)
    if p == inf:
        return _largest_gap_estimate(residuals, bins, plan)
    value = bins.error(p)
    low = _least_plausible_gap(bins, p, group_noise([residuals], plan), plan)
    gaps = bins.surplus / bins.size
    slopes = np.where(gaps < 0, -1, 1) * (np.abs(gaps / value) ** (p - 1) if value else 1.0)
    influence = slopes[residuals.bin] * residuals.residual
    # An item also adds to its bin's weight, which cancels out at p=1 only.
    influence -= ((1 - 1 / p) * slopes * gaps)[residuals.bin]
    margin = plan.allow_for_unseen(plan.z * plan.standard_error(influence), 1 / len(influence))
    return plan.bounded(value, low, value + margin)


def debiased_estimate(samples: Samples, bins: Bins, plan: Resampling) -> Estimate:
    """It aims at the same population value as the plain error at p=2, so shares its interval."""
    _, low, high = gap_estimate(samples, bins, plan, p=2)
    return plan.bounded(debiased(bins), low, high)


def noise_floor(samples: Samples, bins: int, plan: Resampling) -> Estimate:
    """The ECE that a perfectly calibrated model stays under 95% of the time."""
    # In a thin slice of a bin the confidences are near enough equal for one binomial draw.
    slices_per_bin = ceil(FLOOR_SLICES / bins)
    slices = Binning(bins * slices_per_bin).split(samples)
    surplus = _draw_right(slices.size, slices.expected, plan) - slices.expected
    _, first_slices = np.unique(slices.number // slices_per_bin, return_index=True)
    surplus = np.add.reduceat(surplus, first_slices, axis=1)
    if plan.groups is not None:
        residuals = Residuals.of_ranked(samples, Binning(bins).split(samples))
        surplus += group_noise([residuals], replace(plan, level=FLOOR_QUANTILE))
    draws = np.minimum(np.sort(np.abs(surplus).sum(axis=1)) / len(samples.confidence), 1)

    rank = FLOOR_QUANTILE * plan.resamples
    margin = plan.z * sqrt(rank * (1 - FLOOR_QUANTILE))
    ranks = np.array([ceil(rank), floor(rank - margin), ceil(rank + margin) + 1])
    return plan.bounded(*draws.take(ranks - 1, mode="clip"))


def _largest_gap_estimate(residuals: Residuals, bins: Bins, plan: Resampling) -> Estimate:
    """MCE, from bounds on each bin's accuracy: the sparse bins that decide it defeat resampling."""
    confidence = bins.expected / bins.size
    centred = residuals.residual - (bins.surplus / bins.size)[residuals.bin]

    def reach(plan: Resampling) -> tuple[Floats, Floats]:
        shifts = plan.group_shifts(centred, residuals.bin, len(bins.size))
        z = plan.z * np.maximum(np.linalg.norm(shifts, axis=0) / _spread(bins), 1)
        # The half is a continuity correction.
        lower = wilson_bound(bins.right - 0.5, bins.size, -z)
        upper = wilson_bound(bins.right + 0.5, bins.size, z)
        return lower - confidence, upper - confidence

    # Any bin can raise the lower end by chance, so the bins share its tail.
    least, most = reach(replace(plan, level=1 - (1 - plan.level) / len(bins.size)))
    return plan.bounded(bins.error(inf), np.maximum(least, -most).max(), np.abs(reach(plan)).max())


def _least_plausible_gap(bins: Bins, p: float, shared_noise: Floats, plan: Resampling) -> float:
    """The smallest true error under which a parametric bootstrap still reaches the observed one.

    Candidates shrink each surplus by the same number of standard errors. That leaves the error in
    the bins that show it most surely, where noise inflates it most.
    """
    total, spread, observed = bins.size.sum(), _spread(bins), bins.error(p)
    count_noise = (
        plan.generator().multinomial(total, bins.size / total, plan.resamples) / bins.size - 1
    )

    def plausible(errors: float) -> bool:
        surplus = shrink(bins.surplus, errors * spread)
        right = _draw_right(bins.size, bins.expected + surplus, plan)
        draws = bins.norm(right - bins.expected + count_noise * surplus + shared_noise, p)
        return bool(np.mean(draws >= observed * (1 - 1e-9)) >= plan.tail)

    too_few, too_many = 0.0, float(np.abs(bins.surplus / spread).max())
    if plausible(too_many):
        return 0.0
    for _ in range(BISECTIONS):
        middle = (too_few + too_many) / 2
        too_few, too_many = (middle, too_many) if plausible(middle) else (too_few, middle)
    return float(bins.norm(shrink(bins.surplus, too_many * spread), p))


def _spread(bins: Bins) -> Floats:
    """The standard deviation of each bin's right answers, were they independent."""
    smoothed = (bins.right + 1) / (bins.size + 2)
    return np.sqrt(bins.size * smoothed * (1 - smoothed))


def _draw_right(size: Integers, expected: Floats, plan: Resampling) -> Integers:
    """Right answers in each bin, one row a resample."""
    chance = np.clip(expected / size, 0, 1)
    # Drawing bin by bin lets NumPy reuse each bin's set-up.
    shape = len(size), plan.resamples
    return plan.generator().binomial(size[:, None], chance[:, None], shape).T
