"""Metrics of answers that can be partly right."""

from numpy.typing import ArrayLike

from seqcal.metrics.intervals import Estimate, Linear, Resampling
from seqcal.metrics.losses import checked_losses
from seqcal.metrics.ranking_intervals import ranking_estimates
from seqcal.metrics.samples import numbers


def summarize_anls(
    confidence: ArrayLike, anls: ArrayLike, groups: ArrayLike | None = None
) -> dict[str, Estimate]:
    """`anls`, the mean of the answers' scores, and `anls_aurc`, whose loss is 1 less the score."""
    losses = checked_losses(confidence, None, 1 - numbers("anls", anls).astype(float))
    ranked, plan = losses.ranked_with(groups, Resampling())
    mean, count = Linear.mean(1 - ranked.loss.astype(float)), len(ranked.loss)
    return {
        "anls": plan.around(mean, down=mean.value / count, up=(1 - mean.value) / count),
        "anls_aurc": ranking_estimates(ranked, plan)["aurc"],
    }
