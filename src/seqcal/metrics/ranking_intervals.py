"""Ranking metrics with their intervals, for failures and for out-of-distribution data."""

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.influence import ranking_statistics
from seqcal.metrics.intervals import Estimate, Resampling
from seqcal.metrics.losses import Losses, checked_losses, checked_scores
from seqcal.metrics.ranking import Errors


def summarize_ranking(
    confidence: ArrayLike,
    correct: ArrayLike | None = None,
    *,
    loss: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    level: float = 0.95,
) -> dict[str, Estimate]:
    """`aurc`, `e_aurc`, `augrc` and, unless the losses are graded, `auroc`, of any real scores."""
    losses = checked_losses(confidence, correct, loss)
    return ranking_estimates(*losses.ranked_with(groups, Resampling(level=level)))


def ood_auroc(
    inside: ArrayLike,
    outside: ArrayLike,
    *,
    groups: tuple[ArrayLike, ArrayLike] | None = None,
    level: float = 0.95,
) -> Estimate:
    """The chance that an in-distribution score outranks an out-of-distribution one, ties half.

    `groups` names those of each side. A name on both sides is one group.
    """
    sides = checked_scores("inside", inside), checked_scores("outside", outside)
    sizes = [len(side) for side in sides]
    if groups is not None and [np.shape(names) for names in groups] != [(n,) for n in sizes]:
        raise InputError(f"groups must be a pair, of {sizes[0]} names and of {sizes[1]}")
    names = None if groups is None else np.concatenate(groups)
    is_inside = np.repeat([True, False], sizes)
    return summarize_ranking(np.concatenate(sides), is_inside, groups=names, level=level)["auroc"]


def ranking_estimates(ranked: Losses, plan: Resampling) -> dict[str, Estimate]:
    errors = Errors(ranked)
    estimates = {}
    for name, statistic in ranking_statistics(errors):
        step = unseen_step(name, errors)
        estimates[name] = plan.around(statistic, down=step if name == "auroc" else 0, up=step)
    return estimates


def unseen_step(name: str, errors: Errors) -> float:
    """How far one more item of the rarer kind, at a random rank, would move a metric."""
    if name == "auroc":
        return 0.5 / max(min(len(errors.rows), errors.total - len(errors.rows)), 1)
    return (0.5 if name == "augrc" else 1) / errors.total
