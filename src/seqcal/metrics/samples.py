"""Checked input, and the one order in which every metric sees it."""

from collections.abc import Collection
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.errors import InputError, nearest

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

SUM_TOLERANCE = 0.02
"""Of probabilities, from 1. bfloat16 keeps under three digits."""


class Samples(NamedTuple):
    confidence: Floats
    correct: Flags

    def take(self, rows: Integers | slice) -> "Samples":
        return Samples(self.confidence[rows], self.correct[rows])

    def keys(self) -> NDArray[np.uint64]:
        """Integers that sort by the size of the confidence, with the wrong ones first in a tie."""
        # The sign bit makes room for the outcome, and the other bits sort as the floats do.
        keys = self.confidence.view(np.uint64) << np.uint64(1)
        keys |= self.correct
        return keys

    def sorted_by_size(self) -> "Samples":
        # A plain sort is far faster than argsort.
        keys = self.keys()
        keys.sort()
        outcomes = (keys.astype(np.uint8) & 1).view(bool)
        keys >>= 1
        return Samples(keys.view(np.float64), outcomes)


def checked(confidence: ArrayLike, correct: ArrayLike) -> Samples:
    scores = numbers("confidence", confidence).astype(np.float64, copy=False)
    outcomes = matching("correct", correct, scores)
    check_fractions("confidence", scores, "a probability")
    return Samples(scores, as_flags(outcomes))


def ranked(confidence: ArrayLike, correct: ArrayLike) -> Samples:
    """Checked samples by rising confidence, with the wrong ones first in a tie."""
    return checked(confidence, correct).sorted_by_size()


def numbers(name: str, values: ArrayLike, dimensions: int = 1) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biuf":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from None
    if array.ndim != dimensions:
        each = "value" if dimensions == 1 else "row"
        raise InputError(f"{name} has shape {array.shape}, and must hold one {each} a sample")
    return array


def matching(
    name: str, values: ArrayLike, first: Floats, first_name: str = "confidence"
) -> NDArray[Any]:
    """One number for each sample of `first`."""
    array = numbers(name, values)
    if len(array) != len(first):
        raise InputError(f"{first_name} has {len(first)} values and {name} has {len(array)}")
    if not len(array):
        raise InputError("there are no samples to measure")
    return array


def as_flags(correct: NDArray[Any]) -> Flags:
    flags = correct.astype(bool, copy=False)
    refuse("correct", correct, flags != correct, "0 or 1")
    return flags


def check_fractions(name: str, values: Floats, kind: str) -> None:
    if not (values.min(initial=0) >= 0 and values.max(initial=0) <= 1):  # NaN fails both
        refuse(name, values, ~((values >= 0) & (values <= 1)), f"{kind} from 0 to 1")


def refuse(name: str, values: NDArray[Any], stray: Flags, wanted: str) -> None:
    """Name the first stray value, if there is one."""
    if stray.any():
        at = np.unravel_index(np.argmax(stray), stray.shape)
        raise InputError(f"{name}[{', '.join(map(str, at))}] is {values[at]}, not {wanted}")


def check_count(name: str, count: int, least: int = 1) -> None:
    if not isinstance(count, Integral) or count < least:
        raise InputError(f"{name} is {count!r}, and must be a whole number of at least {least}")


def check_choice(name: str, choice: str, valid: Collection[str]) -> None:
    if choice not in valid:
        raise InputError(f"{name} is {choice!r}; {nearest(choice, valid)}")
