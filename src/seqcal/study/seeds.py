"""Joins the results of several fine-tuning seeds into one, whose interval counts their spread."""

from collections.abc import Sequence
from math import hypot, sqrt
from statistics import NormalDist, fmean, variance

from seqcal.metrics import Estimate


def over_seeds(
    estimates: Sequence[Estimate], groups: Sequence[Sequence[float]], level: float
) -> Estimate:
    """The mean of estimates on the same samples, widened by the error of each group's mean.

    A group holds one method's values, one a seed. Few seeds give a poor variance, which
    Student's t allows for, with Satterthwaite's degrees of freedom.
    """
    value, low, high = map(fmean, zip(*estimates, strict=True))
    parts = [(variance(group) / len(group), len(group) - 1) for group in groups if len(group) > 1]
    spread = sum(part for part, _ in parts)
    if not spread:
        return Estimate(value, low, high)

    from scipy.special import stdtrit  # slow to import, and one seed never needs it

    quantile = (1 + level) / 2
    z = NormalDist().inv_cdf(quantile)

    def widened(margin: float) -> float:
        error = hypot(margin / z, sqrt(spread))
        freedom = error**4 / sum(part**2 / degrees for part, degrees in parts)
        return float(stdtrit(freedom, quantile)) * error

    return Estimate(value, value - widened(value - low), value + widened(high - value))
