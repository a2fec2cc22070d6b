"""Every headline metric of one set of predictions, each with its interval."""

from math import sqrt

from numpy.typing import ArrayLike

from seqcal.metrics.calibration import equal_mass_bins, equal_width_bins
from seqcal.metrics.calibration_intervals import (
    largest_gap_estimate,
    mean_gap_estimate,
    noise_floor,
)
from seqcal.metrics.intervals import Estimate, Resampling, bounded, wilson_bound
from seqcal.metrics.ranking_intervals import risk_estimates
from seqcal.metrics.samples import Samples, ranked


def summarize(
    confidence: ArrayLike,
    correct: ArrayLike,
    *,
    bins: int = 15,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Estimate]:
    """Estimates by metric name. Each interval holds its value, and aims at the population's.

    `ece_floor` is the 95th percentile of a perfectly calibrated model's ECE on these confidences,
    and its interval is the simulation's own error.
    """
    plan = Resampling(resamples, level, seed)
    samples = ranked(confidence, correct)
    equal_width = equal_width_bins(samples, bins)
    aurc, e_aurc = risk_estimates(samples, plan)
    return {
        "accuracy": _accuracy(samples, plan),
        "mean_confidence": _mean_confidence(samples, plan),
        "ece": mean_gap_estimate(samples, equal_width, plan),
        "ace": mean_gap_estimate(samples, equal_mass_bins(samples, bins), plan),
        "mce": largest_gap_estimate(equal_width, plan),
        "aurc": aurc,
        "e_aurc": e_aurc,
        "ece_floor": noise_floor(samples, bins, plan),
    }


def _accuracy(samples: Samples, plan: Resampling) -> Estimate:
    right, total = samples.correct.sum(), len(samples.correct)
    low, high = (float(wilson_bound(right, total, z)) for z in (-plan.z, plan.z))
    return bounded(right / total, low, high)


def _mean_confidence(samples: Samples, plan: Resampling) -> Estimate:
    mean = samples.confidence.mean()
    margin = plan.z * samples.confidence.std() / sqrt(len(samples.confidence))
    return bounded(mean, mean - margin, mean + margin)
