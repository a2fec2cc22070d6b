"""Checked input, and the one order in which every metric sees it."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Samples(NamedTuple):
    confidence: Floats
    correct: NDArray[np.bool_]


def checked(confidence: ArrayLike, correct: ArrayLike) -> Samples:
    scores = _vector("confidence", confidence).astype(np.float64, copy=False)
    outcomes = _vector("correct", correct)
    if len(scores) != len(outcomes):
        raise InputError(f"confidence has {len(scores)} values and correct has {len(outcomes)}")
    if not len(scores):
        raise InputError("there are no samples to measure")
    if not (scores.min() >= 0 and scores.max() <= 1):  # NaN fails both
        at = np.argmin((scores >= 0) & (scores <= 1))
        raise InputError(f"confidence[{at}] is {scores[at]}, not a probability from 0 to 1")
    flags = outcomes.astype(bool, copy=False)
    if (stray := flags != outcomes).any():
        at = np.argmax(stray)
        raise InputError(f"correct[{at}] is {outcomes[at]}, not 0 or 1")
    return Samples(scores, flags)


def ranked(confidence: ArrayLike, correct: ArrayLike) -> Samples:
    """Checked samples by rising confidence, with the wrong ones first in a tie."""
    samples = checked(confidence, correct)
    # Non-negative floats sort as their bits do. With the outcome packed below those bits,
    # a plain sort replaces the far slower argsort.
    keys = samples.confidence.view(np.uint64) << 1
    keys |= samples.correct
    keys.sort()
    outcomes = (keys.astype(np.uint8) & 1).view(bool)
    keys >>= 1
    return Samples(keys.view(np.float64), outcomes)


def check_count(name: str, count: int) -> None:
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"{name} is {count!r}, and must be a whole number of at least 1")


def _vector(name: str, values: ArrayLike) -> NDArray[np.generic]:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biuf":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from None
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}, and must hold one value a sample")
    return array
