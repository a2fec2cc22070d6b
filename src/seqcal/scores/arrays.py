"""Arrays from whatever users hold, and runs of unequal length within one array."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers

Array = NDArray[Any]
Selection = slice | Sequence[int] | Array


def as_array(name: str, values: Any) -> Array:
    """Numbers from an array, a list or a torch tensor, on any device. Copies only if it must."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        if str(values.dtype) == "torch.bfloat16":  # which NumPy lacks
            values = values.float()
    elif isinstance(values, list | tuple) and values and hasattr(values[0], "detach"):
        values = [as_array(name, each) for each in values]
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of unequal length") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold numbers, and holds {array.dtype}")
    return array


def as_integers(name: str, values: Any) -> Integers:
    array = as_array(name, values)
    if not (whole := np.isfinite(array) & (array == array.round())).all():
        raise InputError(f"{name} must hold whole numbers, and holds {array[~whole][0]}")
    return array.astype(np.int64)


def check_within(name: str, values: Integers, least: int, most: int) -> None:
    if (outside := (values < least) | (values > most)).any():
        raise InputError(f"{name} holds {values[outside][0]}, and must lie from {least} to {most}")


class Runs(NamedTuple):
    """Item i has the `lengths[i]` places of a flat array from `starts[i]` on."""

    starts: Integers
    lengths: Integers

    @classmethod
    def packed(cls, lengths: Integers) -> Self:
        return cls(np.cumsum(lengths) - lengths, lengths)

    @classmethod
    def singles(cls, items: int) -> Self:
        """One place for each item, as a classifier has."""
        return cls.packed(np.ones(items, np.int64))

    def take(self, items: Integers) -> "Runs":
        return Runs(self.starts[items], self.lengths[items])

    def owners(self) -> Integers:
        """The item of each place, with the runs laid end to end, as for all methods below."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def positions(self) -> Integers:
        """How far into its run each place lies."""
        offsets = Runs.packed(self.lengths).starts
        return np.arange(self.lengths.sum()) - np.repeat(offsets, self.lengths)

    def places(self) -> Integers:
        return np.repeat(self.starts, self.lengths) + self.positions()

    def split(self, values: Array) -> list[Array]:
        return np.split(values, np.cumsum(self.lengths))[:-1]

    def reduce(self, operation: np.ufunc, values: Floats, empty: float) -> Floats:
        result = np.full(len(self.lengths), empty, np.float64)
        filled = self.lengths > 0
        result[filled] = operation.reduceat(values, Runs.packed(self.lengths).starts[filled])
        return result

    def mean(self, values: Floats, empty: float) -> Floats:
        return self.reduce(np.add, values, empty) / self.lengths.clip(min=1)


def sequence_rows(logits: Any, lengths: Any) -> tuple[Array, Runs]:
    """[rows, classes] and each item's rows, from items that are listed, padded or end to end."""
    used = None if lengths is None else as_integers("lengths", lengths)
    if isinstance(logits, list | tuple):
        rows, runs = _joined([as_array(f"logits[{at}]", each) for at, each in enumerate(logits)])
    elif (array := as_array("logits", logits)).ndim == 3:
        items, positions, classes = array.shape
        rows = array.reshape(items * positions, classes)
        runs = Runs.packed(np.full(items, positions))
    elif array.ndim == 2 and used is not None and used.sum() == len(array):
        rows, runs = array, Runs.packed(used.reshape(-1).clip(min=0))
    else:
        raise InputError(
            f"logits has shape {array.shape}, and must be [items, positions, classes], "
            "or [rows, classes] with lengths that sum to the rows"
        )
    if used is None:
        return rows, runs
    if used.shape != runs.lengths.shape:
        raise InputError(
            f"lengths has shape {used.shape}, and logits has {len(runs.lengths)} items; "
            "items come first: [items, positions, classes]"
        )
    if (outside := (used < 0) | (used > runs.lengths)).any():
        at = outside.argmax()
        raise InputError(f"lengths[{at}] is {used[at]}, and must lie from 0 to {runs.lengths[at]}")
    return rows, Runs(runs.starts, used)


def token_rows(tokens: Any, items: int) -> tuple[Integers, Runs]:
    """One flat array and each item's run, from a padded array or one list for each item."""
    rows = tokens if isinstance(tokens, list | tuple) else as_array("tokens", tokens)
    each = [as_array("tokens", row) for row in rows]
    if len(each) != items or any(row.ndim != 1 for row in each):
        raise InputError(f"tokens must hold one row of classes for each of the {items} items")
    flat = as_integers("tokens", np.concatenate(each))
    return flat, Runs.packed(np.array([len(row) for row in each]))


def _joined(arrays: list[Array]) -> tuple[Array, Runs]:
    if not arrays:
        raise InputError("logits has no items")
    for at, array in enumerate(arrays):
        if array.ndim != 2 or array.shape[1:] != arrays[0].shape[1:]:
            raise InputError(
                f"logits[{at}] has shape {array.shape}, and must be [positions, classes], "
                "with the same classes for every item"
            )
    return np.concatenate(arrays), Runs.packed(np.array([len(array) for array in arrays]))
