"""Bootstrap intervals for AURC and E-AURC, at a cost that doesn't grow with the sample."""

import numpy as np

from seqcal.metrics.intervals import Estimate, Resampling, bounded
from seqcal.metrics.ranking import Errors, RiskArea, locate_errors
from seqcal.metrics.samples import Floats, Integers, Samples

CUTS = 32


def risk_estimates(samples: Samples, plan: Resampling) -> tuple[Estimate, Estimate]:
    """AURC and E-AURC, by resampling the counts of right and wrong in blocks of ranks."""
    errors = locate_errors(samples)
    risk = RiskArea(errors.total)
    counts = _block_counts(samples, errors)
    drawn = plan.generator().multinomial(
        errors.total, counts.ravel() / errors.total, plan.resamples
    )
    # Blocks blur the ranking a little, so only the spread around their own area is used.
    shifts = _areas(risk, drawn.reshape(-1, *counts.shape)) - _areas(risk, counts[None])

    def estimate(value: float, shift: Floats) -> Estimate:
        down, up = np.quantile(shift, [plan.tail, 1 - plan.tail])
        return bounded(value, value + down, value + plan.allow_for_unseen(up, errors.total))

    area, excess = risk.with_excess(errors)
    return estimate(area, shifts[0]), estimate(excess, shifts[1])


def _block_counts(samples: Samples, errors: Errors) -> Integers:
    """Wrong and right answers by block, the most confident first. No block splits a tie."""
    evenly = samples.confidence[_spaced(errors.total)]
    even_cuts = errors.total - np.searchsorted(samples.confidence, evenly)
    # Errors are often few, and their ranks are what matters: cut around them too.
    marked = _spaced(len(errors.start))
    cuts = np.unique(np.concatenate([[0], even_cuts, errors.start[marked], errors.end[marked]]))
    right = np.add.reduceat(samples.correct[::-1], cuts[:-1], dtype=np.int64)
    return np.stack([np.diff(cuts) - right, right])


def _spaced(length: int) -> Integers:
    return np.linspace(0, length - 1, min(length, CUTS)).astype(np.int64)


def _areas(risk: RiskArea, counts: Integers) -> Floats:
    """AURC and E-AURC of counts laid out as resample x outcome x block."""
    wrong, sizes = counts[:, 0], counts.sum(axis=1)
    ends = np.cumsum(sizes, axis=1)
    area = (wrong * risk.per_error(ends - sizes, ends)).sum(axis=1)
    return np.stack([area, area - risk.oracle(wrong.sum(axis=1))])
