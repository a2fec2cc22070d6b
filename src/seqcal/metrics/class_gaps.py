"""Calibration errors over every class's own bins: too many, and too sparse, to simulate."""

from collections.abc import Iterable

import numpy as np

from seqcal.metrics.intervals import Estimate, Resampling
from seqcal.metrics.samples import Floats, Integers
from seqcal.metrics.surplus import bin_numbers

# Noise doesn't inflate a gap of this many standard errors, since it can't change its sign.
CLEAR = 3.0


def class_gap_estimate(
    probabilities: Floats,
    labels: Integers,
    rows_by_class: Iterable[Integers | slice],
    bins: int,
    plan: Resampling,
) -> Estimate:
    """The size-weighted mean gap, when each class's probability is binned on its own rows."""
    influence = np.zeros(len(labels))
    gaps, inflation, judged = 0.0, 0.0, 0
    for number, rows in enumerate(rows_by_class):
        promised = np.ascontiguousarray(probabilities[rows, number])
        if not len(promised):
            continue
        cells, residual = bin_numbers(promised, bins), (labels[rows] == number) - promised
        surplus = np.bincount(cells, residual).astype(np.float64)
        influence[rows] += np.sign(surplus)[cells] * residual
        gaps += np.abs(surplus).sum()
        inflation += _most_inflation(promised, residual, cells, surplus, plan.among(rows))
        judged += len(promised)
    error = plan.standard_error(influence) * len(labels) / judged
    margin = plan.allow_for_unseen(plan.z * error, 1 / judged)
    return plan.bounded(gaps / judged, (gaps - inflation) / judged - margin, gaps / judged + margin)


def _most_inflation(
    promised: Floats, residual: Floats, cells: Integers, surplus: Floats, plan: Resampling
) -> float:
    """On average noise adds at most its standard deviation to a gap, or twice the rarer promise."""
    size, expected = np.bincount(cells), np.bincount(cells, promised)
    variances = [np.bincount(cells, residual**2), expected - np.bincount(cells, promised**2)]
    if plan.groups is not None:
        variances.append((plan.groups.totals(residual, cells, len(size)) ** 2).sum(axis=0))
    spread = np.sqrt(np.max(variances, axis=0))
    most = np.minimum(spread, 2 * np.minimum(expected, size - expected))
    return float(most[np.abs(surplus) < CLEAR * spread].sum())
