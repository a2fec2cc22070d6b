"""Differences between two models that were scored on the same samples."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.bin_noise import Residuals, group_noise, item_noise
from seqcal.metrics.binning import Binning, Scheme
from seqcal.metrics.groups import grouped
from seqcal.metrics.influence import ranking_statistics
from seqcal.metrics.intervals import Estimate, Linear, Resampling, shrink
from seqcal.metrics.losses import Losses
from seqcal.metrics.proper import squared_errors
from seqcal.metrics.ranking import Errors
from seqcal.metrics.ranking_intervals import unseen_step
from seqcal.metrics.samples import Floats, Samples, check_choice, checked
from seqcal.metrics.surplus import bin_numbers

# A bin's gap within this many standard errors of 0 may be all noise.
DOUBT = 2.0
# A gap may also have come out too small, which makes it look more inflated than it is.
UNDERSTATEMENT = 0.5

SCHEMES: dict[str, Scheme] = {"ece": "equal_range", "ace": "equal_mass"}
RANKING = ("auroc", "aurc", "e_aurc", "augrc")
USUAL = ("accuracy", "ece", "brier", *RANKING)


def paired_difference(
    first: tuple[ArrayLike, ArrayLike],
    second: tuple[ArrayLike, ArrayLike],
    *,
    metrics: Collection[str] = USUAL,
    groups: ArrayLike | None = None,
    bins: int = 15,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Estimate]:
    """The `metrics` of `first`, minus those of `second`: any of the usual ones, or `ace`.

    Each is a `(confidence, correct)` pair, on the same samples in the same order. Margins are
    normal scores times a spread, so a level such as 0.999 needs no more resamples.
    """
    for name in metrics:
        check_choice("a metric", name, (*USUAL, "ace"))
    plan = Resampling(resamples, level, seed)
    one, other, plan = _in_shared_order(checked(*first), checked(*second), groups, plan)
    step = 1 / len(one.correct)

    def estimate(value: float, down: float, up: float, step: float) -> Estimate:
        down, up = (plan.allow_for_unseen(max(margin, 0), step) for margin in (down, up))
        return plan.bounded(value, value - down, value + up, least=-1.0)

    def difference(ours: Linear, theirs: Linear, step: float) -> Estimate:
        margin = plan.z * plan.standard_error(ours.influence - theirs.influence)
        return estimate(ours.value - theirs.value, margin, margin, step)

    estimates = {
        "accuracy": difference(Linear.mean(one.correct), Linear.mean(other.correct), step),
        "brier": difference(
            Linear.mean(squared_errors(one)),
            Linear.mean(squared_errors(other)),
            step * _brier_reach(one, other),
        ),
    }
    for name in SCHEMES.keys() & metrics:
        binning = Binning(bins, SCHEMES[name])
        margins = _ece_margins(_residuals(one, binning), _residuals(other, binning), plan)
        estimates[name] = estimate(binning.error(one, 1) - binning.error(other, 1), *margins, step)
    if set(RANKING) & set(metrics):
        for (name, ours, our_step), (_, theirs, their_step) in zip(
            _ranking(one), _ranking(other), strict=True
        ):
            estimates[name] = difference(ours, theirs, max(our_step, their_step))
    return {name: estimates[name] for name in metrics}


def _in_shared_order(
    one: Samples, other: Samples, groups: ArrayLike | None, plan: Resampling
) -> tuple[Samples, Samples, Resampling]:
    if len(one.correct) != len(other.correct):
        raise InputError(
            "a paired difference needs the same samples on both sides, "
            f"and these have {len(one.correct)} and {len(other.correct)}"
        )
    order = np.lexsort((other.keys(), one.keys()))
    one, other = one.take(order), other.take(order)
    if groups is not None:
        plan = replace(plan, groups=grouped(groups, order, *one, *other))
    return one, other, plan


def _brier_reach(one: Samples, other: Samples) -> float:
    """What an unseen mistake would change. Two calibrations of one model would both make it."""
    if np.array_equal(one.correct, other.correct):
        return min(2 * float(np.abs(one.confidence - other.confidence).mean()), 1.0)
    return 1.0


def _ranking(samples: Samples) -> Iterator[tuple[str, Linear, float]]:
    """Each ranking metric with its influences in the samples' own order, and its unseen step.

    The next one overwrites them, since they are as large as the data.
    """
    order = np.argsort(samples.keys())
    errors = Errors(Losses(samples.confidence[order], ~samples.correct[order]))
    influence = np.empty(len(order))
    for name, (value, in_order) in ranking_statistics(errors):
        influence[order] = in_order
        yield name, Linear(value, influence), unseen_step(name, errors)


def _residuals(samples: Samples, binning: Binning) -> Residuals:
    """Of samples in any order. Only the bins that hold one are numbered."""
    if binning.scheme == "equal_range":
        number = bin_numbers(samples.confidence, binning.bins)
        among_filled = (np.cumsum(np.bincount(number) > 0) - 1)[number]
    else:
        in_order = samples.sorted_by_size()
        highest = in_order.confidence[np.cumsum(binning.split(in_order).size) - 1]
        among_filled = np.searchsorted(highest, samples.confidence)
    residual = samples.correct - samples.confidence
    return Residuals(residual, among_filled, np.bincount(among_filled, residual).astype(np.float64))


def _ece_margins(one: Residuals, other: Residuals, plan: Resampling) -> tuple[float, float]:
    """How far the true difference may lie below and above the observed one.

    Noise inflates each ECE by an unknown amount, so each end takes the case that favours it least.
    """
    noise = item_noise([one, other], plan) + group_noise([one, other], plan)
    noise_one, noise_other = np.hsplit(noise, [len(one.surplus)])
    least_one, most_one = _inflation(one.surplus, noise_one)
    least_other, most_other = _inflation(other.surplus, noise_other)

    def margin(errors: Floats) -> float:
        return float(errors.mean() + plan.z * errors.std()) / len(one.bin)

    return margin(most_one - least_other), margin(most_other - least_one)


def _inflation(surplus: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """What noise adds to the summed gaps if they are wider than seen, or doubtful ones are 0."""
    spread = noise.std(axis=0)
    widened = surplus + np.copysign(UNDERSTATEMENT * spread, surplus)
    doubted = shrink(surplus, DOUBT * spread)
    least, most = ((np.abs(gaps + noise) - np.abs(gaps)).sum(axis=1) for gaps in (widened, doubted))
    return least, most
