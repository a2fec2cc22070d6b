"""Differences between two models that were scored on the same samples."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.calibration import bin_edges, ece
from seqcal.metrics.intervals import Estimate, Resampling, bounded, shrink
from seqcal.metrics.samples import Floats, Integers, Samples, checked

# A bin's gap within this many standard errors of 0 may be all noise.
DOUBT = 2.0
# A gap may also have come out too small, which makes it look more inflated than it is.
UNDERSTATEMENT = 0.5


class _Residuals(NamedTuple):
    """Each sample's outcome minus confidence, and its bin, counting non-empty bins only."""

    residual: Floats
    bin: Integers

    @property
    def surplus(self) -> Floats:
        return np.bincount(self.bin, self.residual).astype(np.float64)


def paired_difference(
    first: tuple[ArrayLike, ArrayLike],
    second: tuple[ArrayLike, ArrayLike],
    *,
    bins: int = 15,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Estimate]:
    """`accuracy` and `ece` of `first` minus those of `second`.

    Each is a `(confidence, correct)` pair, on the same samples in the same order. Margins are
    normal scores times a spread, so a level such as 0.999 needs no more resamples.
    """
    plan = Resampling(resamples, level, seed)
    one, other = _in_shared_order(checked(*first), checked(*second))
    total = len(one.correct)

    def estimate(value: float, down: float, up: float) -> Estimate:
        down, up = (plan.allow_for_unseen(max(margin, 0), total) for margin in (down, up))
        return bounded(value, value - down, value + up, least=-1.0)

    gained = one.correct.astype(np.float64) - other.correct
    margin = plan.z * gained.std() / sqrt(total)
    ece_margins = _ece_margins(_residuals(one, bins), _residuals(other, bins), plan)
    return {
        "accuracy": estimate(gained.mean(), margin, margin),
        "ece": estimate(ece(*one, bins) - ece(*other, bins), *ece_margins),
    }


def _in_shared_order(one: Samples, other: Samples) -> tuple[Samples, Samples]:
    if len(one.correct) != len(other.correct):
        raise InputError(
            "a paired difference needs the same samples on both sides, "
            f"and these have {len(one.correct)} and {len(other.correct)}"
        )
    order = np.lexsort((*one, *other))
    return (
        Samples(one.confidence[order], one.correct[order]),
        Samples(other.confidence[order], other.correct[order]),
    )


def _residuals(samples: Samples, bins: int) -> _Residuals:
    number = np.searchsorted(bin_edges(bins)[1:], samples.confidence)
    among_filled = np.cumsum(np.bincount(number) > 0) - 1
    return _Residuals(samples.correct - samples.confidence, among_filled[number])


def _ece_margins(one: _Residuals, other: _Residuals, plan: Resampling) -> tuple[float, float]:
    """How far the true difference may lie below and above the observed one.

    Noise inflates each ECE by an unknown amount, so each end takes the case that favours it least.
    """
    noise_one, noise_other = _joint_noise(one, other, plan)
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


def _joint_noise(one: _Residuals, other: _Residuals, plan: Resampling) -> list[Floats]:
    """A multiplier bootstrap of both models' surpluses, with one normal weight a sample.

    Such sums are jointly normal, so they are drawn from their covariance, whatever the sample size.
    """
    covariance = np.block([[_covariance(a, b) for b in (one, other)] for a in (one, other)])
    noise = plan.generator().multivariate_normal(
        np.zeros(len(covariance)), covariance, plan.resamples, check_valid="ignore"
    )
    return np.hsplit(noise, [len(one.surplus)])


def _covariance(rows: _Residuals, columns: _Residuals) -> Floats:
    centring = np.outer(rows.surplus, columns.surplus) / len(rows.bin)
    cell = np.ravel_multi_index((rows.bin, columns.bin), centring.shape)
    products = np.bincount(cell, rows.residual * columns.residual, centring.size)
    return products.reshape(centring.shape) - centring
