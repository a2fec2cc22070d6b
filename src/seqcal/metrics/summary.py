"""Every headline metric of one set of predictions, each with its interval."""

from collections.abc import Callable, Collection
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.binning import Binning, Bins
from seqcal.metrics.calibration_intervals import debiased_estimate, gap_estimate, noise_floor
from seqcal.metrics.intervals import Estimate, Linear, Resampling, ranked_with
from seqcal.metrics.losses import Losses
from seqcal.metrics.proper import loss_estimate, squared_errors, surprises
from seqcal.metrics.ranking_intervals import ranking_estimates
from seqcal.metrics.samples import (
    Samples,
    check_choice,
    check_count,
    checked,
    matching,
    numbers,
    refuse,
)
from seqcal.metrics.smooth import smooth_estimate

_FURTHER: dict[str, Callable[[Samples, Bins, Resampling], Estimate]] = {
    "smooth_ece": lambda samples, _, plan: smooth_estimate(samples, plan),
    "debiased_ece": debiased_estimate,
    "nll": lambda samples, _, plan: loss_estimate(surprises(samples), plan, most=inf),
}
FURTHER_METRICS = tuple(_FURTHER)


def summarize(
    confidence: ArrayLike,
    correct: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    also: Collection[str] = (),
    bins: int = 15,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Estimate]:
    """Estimates by metric name. Each interval holds its value, and aims at the population's.

    `groups` names each item's page or speaker, and `also` any of `FURTHER_METRICS`.
    `ece_floor` is the 95th percentile of a perfectly calibrated model's ECE on these confidences,
    and its interval is the simulation's own error. `auroc` is NaN without both outcomes.
    """
    further = [also] if isinstance(also, str) else also
    for name in further:
        check_choice("also", name, FURTHER_METRICS)
    plan = Resampling(resamples, level, seed)
    samples, plan = ranked_with(checked(confidence, correct), groups, plan)
    equal_range = Binning(bins).split(samples)
    return {
        "accuracy": plan.share(samples.correct),
        "mean_confidence": plan.around(Linear.mean(samples.confidence)),
        "ece": gap_estimate(samples, equal_range, plan),
        "ace": gap_estimate(samples, Binning(bins, "equal_mass").split(samples), plan),
        "mce": gap_estimate(samples, equal_range, plan, p=inf),
        "brier": loss_estimate(squared_errors(samples), plan),
        **ranking_estimates(Losses(samples.confidence, ~samples.correct), plan),
        "ece_floor": noise_floor(samples, bins, plan),
        **{name: _FURTHER[name](samples, equal_range, plan) for name in further},
    }


def summarize_within_edits(
    confidence: ArrayLike, distances: ArrayLike, most: int, **settings: Any
) -> dict[str, Estimate]:
    """`summarize`, where an answer is right if it is at most `most` edits from its reference."""
    check_count("most", most, least=0)
    edits = matching("distances", distances, numbers("confidence", confidence))
    refuse("distances", edits, ~(edits >= 0) | (np.floor(edits) != edits), "a number of edits")
    return summarize(confidence, edits <= most, **settings)
