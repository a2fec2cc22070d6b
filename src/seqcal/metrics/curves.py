"""Risk against coverage: the error rate among the items that each threshold accepts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.intervals import UNDEFINED, Estimate, Resampling
from seqcal.metrics.losses import checked_losses, checked_scores
from seqcal.metrics.proper import loss_estimate
from seqcal.metrics.samples import Floats


class WorkingPoint(NamedTuple):
    threshold: float | None
    coverage: float


class RiskCoverage(NamedTuple):
    """One point for each distinct score, the highest first. A threshold accepts its own score."""

    thresholds: Floats
    coverage: Floats
    risk: Floats

    def working_point(self, max_risk: float) -> WorkingPoint:
        """The widest coverage within `max_risk` on this sample. It promises nothing on new data."""
        if not 0 <= max_risk <= 1:
            raise InputError(f"max_risk is {max_risk}, and must be a fraction such as 0.01")
        within = np.flatnonzero(self.risk <= max_risk * (1 + 1e-12))  # Graded losses round.
        if not len(within):
            return WorkingPoint(None, 0.0)
        return WorkingPoint(float(self.thresholds[within[-1]]), float(self.coverage[within[-1]]))


def risk_coverage(
    confidence: ArrayLike, correct: ArrayLike | None = None, *, loss: ArrayLike | None = None
) -> RiskCoverage:
    """The curve, for any real scores. No point splits a tie."""
    scores, losses = (each[::-1] for each in checked_losses(confidence, correct, loss).ranked())
    last = np.append(scores[1:] != scores[:-1], True)
    accepted = np.flatnonzero(last) + 1
    return RiskCoverage(scores[last], accepted / len(scores), np.cumsum(losses)[last] / accepted)


def risk_band(
    confidence: ArrayLike,
    correct: ArrayLike | None = None,
    *,
    thresholds: ArrayLike,
    loss: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    level: float = 0.95,
) -> list[Estimate]:
    """The risk at each threshold. The intervals hold one by one, not all at once."""
    checked = checked_losses(confidence, correct, loss)
    (scores, losses), plan = checked.ranked_with(groups, Resampling(level=level))

    def risk(start: int) -> Estimate:
        accepted, among = losses[start:], plan.among(slice(start, None))
        if checked.graded:
            return loss_estimate(accepted.astype(np.float64, copy=False), among)
        return among.share(accepted.astype(bool, copy=False))

    starts = np.searchsorted(scores, checked_scores("thresholds", thresholds))
    return [risk(start) if start < len(scores) else UNDEFINED for start in starts]
