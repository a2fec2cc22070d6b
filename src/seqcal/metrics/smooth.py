"""Smooth ECE (Błasiok and Nakkiran): a Gaussian kernel, reflected at 0 and 1, in place of bins."""

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.intervals import Estimate, Resampling
from seqcal.metrics.samples import Floats, Samples, checked
from seqcal.metrics.surplus import bin_numbers, equal_range_surplus

CELLS = 2048
# As in relplot, no kernel is narrower.
LEAST_WIDTH = 0.001
BISECTIONS = 24
NOISE_CELLS = 512


def smooth_ece(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The mean gap after smoothing, at the one bandwidth that equals the result."""
    return _error_and_width(_surplus(checked(confidence, correct)))[0]


def smooth_estimate(samples: Samples, plan: Resampling) -> Estimate:
    """Noise adds at most its own smoothed size, which gives the lower end."""
    surplus, total = _surplus(samples), len(samples.confidence)
    value, width = _error_and_width(surplus)
    cells, residual = bin_numbers(samples.confidence, CELLS), samples.correct - samples.confidence
    slopes = _smoothed(np.sign(_smoothed(surplus, width)), width)
    margin = plan.z * plan.standard_error(slopes[cells] * residual)

    cells //= CELLS // NOISE_CELLS
    seen = np.bincount(cells, residual**2, NOISE_CELLS)
    promised = np.bincount(cells, samples.confidence * (1 - samples.confidence), NOISE_CELLS)
    inflation = max(
        _noise_size(sources, width, plan)
        for sources in (
            np.diag(np.sqrt(np.maximum(seen, promised))),
            plan.group_shifts(residual, cells, NOISE_CELLS),
        )
    )
    high = value + plan.allow_for_unseen(margin, 1 / total)
    return plan.bounded(value, value - inflation / total, high)


def _error_and_width(surplus: Floats) -> tuple[float, float]:
    narrow, wide = LEAST_WIDTH, 1.0
    for _ in range(BISECTIONS):
        width = (narrow + wide) / 2
        error = float(np.abs(_smoothed(surplus, width)).sum())
        narrow, wide = (width, wide) if error > width else (narrow, width)
    return min(error, 1.0), width


def _surplus(samples: Samples) -> Floats:
    return equal_range_surplus(samples, CELLS) / len(samples.correct)


def _noise_size(sources: Floats, width: float, plan: Resampling) -> float:
    """What the smoothed sum of the rows, each with a normal weight, seldom exceeds."""
    noise = plan.generator().standard_normal((plan.resamples, len(sources))) @ sources
    return float(np.quantile(np.abs(_smoothed(noise, width)).sum(axis=1), 1 - plan.tail))


def _smoothed(cells: Floats, width: float) -> Floats:
    """Beside their mirror image the cells repeat, so a circular convolution reflects the kernel."""
    count = cells.shape[-1]
    spectrum = np.fft.rfft(np.concatenate([cells, cells[..., ::-1]], axis=-1))
    spectrum *= np.exp(-((np.pi * width * np.arange(count + 1)) ** 2) / 2)
    return np.fft.irfft(spectrum)[..., :count]
