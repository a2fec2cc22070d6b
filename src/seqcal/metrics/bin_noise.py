"""How the surpluses of bins vary together between samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqcal.metrics.binning import Bins
from seqcal.metrics.intervals import Resampling
from seqcal.metrics.samples import Floats, Integers, Samples


class Residuals(NamedTuple):
    """Each sample's outcome minus what was promised, its bin, and each bin's sum of them."""

    residual: Floats
    bin: Integers
    surplus: Floats

    @classmethod
    def of_ranked(cls, samples: Samples, bins: Bins) -> "Residuals":
        number = np.repeat(np.arange(len(bins.size)), bins.size)
        return cls(samples.correct - samples.confidence, number, bins.surplus)


def item_noise(models: Sequence[Residuals], plan: Resampling) -> Floats:
    """A multiplier bootstrap of the models' surpluses side by side, one normal weight an item.

    Such sums are jointly normal, so they are drawn from their covariance, whatever the sample size.
    """
    return _draw(_covariance(models), plan.generator(), plan.resamples)


def group_noise(models: Sequence[Residuals], plan: Resampling) -> Floats:
    """What resampling whole groups adds to the noise of independent items."""
    if plan.groups is None:
        return np.zeros((1, sum(len(model.surplus) for model in models)))
    shifts = np.hstack([plan.group_shifts(m.residual, m.bin, len(m.surplus)) for m in models])
    return _draw(shifts.T @ shifts - _covariance(models), plan.generator(stream=1), plan.resamples)


def _draw(covariance: Floats, generator: np.random.Generator, resamples: int) -> Floats:
    """Normal draws, with no noise in the directions where the variance is negative."""
    variances, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    return generator.standard_normal((resamples, len(root))) @ root


def _covariance(models: Sequence[Residuals]) -> Floats:
    def block(rows: Residuals, columns: Residuals) -> Floats:
        centring = np.outer(rows.surplus, columns.surplus) / len(rows.bin)
        cell = rows.bin * len(columns.surplus) + columns.bin
        products = np.bincount(cell, rows.residual * columns.residual, centring.size)
        return products.reshape(centring.shape) - centring

    return np.block([[block(rows, columns) for columns in models] for rows in models])
