"""The mean of several members' probabilities, and how its entropy divides."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers
from seqcal.scores.arrays import Runs, as_array, sequence_rows
from seqcal.scores.softmax import BLOCK, Scale, Softmax

Member = TypeVar("Member")


class Entropies(NamedTuple):
    """In nats. For a sequence, each is the mean over its positions."""

    entropy: Floats
    """Of the mean probabilities: all of the doubt."""
    expected_entropy: Floats
    """The mean of the members' own entropies: the doubt that they share."""
    mutual_information: Floats
    """The difference: the doubt that comes from their disagreement."""

    @classmethod
    def of(cls, members: Sequence[Softmax], mean: Softmax, runs: Runs) -> "Entropies":
        """`mean` holds the members' rows of `runs`, end to end. No positions mean full doubt."""
        rows, most = runs.places(), np.log(mean.classes)
        total = mean.entropy(np.arange(len(rows)))
        expected = unordered_mean(np.stack([member.entropy(rows) for member in members]))
        shares = total, expected, (total - expected).clip(min=0)
        return cls(*(most * runs.mean(each, empty=1) for each in shares))

    def scores(self, classes: int) -> dict[str, Floats]:
        """Each as a confidence: from 0 to 1, and higher where surer."""
        most = np.log(classes)
        return {name: (1 - nats / most).clip(0, 1) for name, nats in self._asdict().items()}


def entropies(logits: Any, lengths: Any = None, *, scale: Scale | None = None) -> Entropies:
    """Of [members, items, classes], or of [members, items, positions, classes] up to `lengths`."""

    def member(values: Any) -> tuple[Softmax, Runs]:
        rows = as_array("logits", values)
        if rows.ndim == 2 and lengths is None:
            runs = Runs.singles(len(rows))
        else:
            rows, runs = sequence_rows(rows, lengths)
        return Softmax(rows, runs, scale), runs

    members, (runs, *_) = zip(*each_member(logits, member), strict=True)
    mean = mean_probabilities(members, runs.places())
    return Entropies.of(members, Softmax(mean, Runs.packed(runs.lengths), "probability"), runs)


def log_mean_probability(log_probabilities: Any) -> Floats:
    """From [members, ...]: the logarithm of the mean of their probabilities, with no underflow."""
    values = np.sort(as_array("log_probabilities", log_probabilities).astype(np.float64), axis=0)
    return (np.logaddexp.reduce(values, axis=0) - np.log(len(values))).clip(max=0)


def mean_probabilities(members: Sequence[Softmax], rows: Integers) -> Floats:
    """A block at a time, so that the members' probabilities are never all in memory."""
    mean = np.empty((len(rows), members[0].classes))
    size = max(1, BLOCK // (len(members) * members[0].classes))
    for start in range(0, len(rows), size):
        block = slice(start, start + size)
        mean[block] = unordered_mean(np.stack([m.probabilities(rows[block], 1.0) for m in members]))
    return mean


def unordered_mean(values: Floats) -> Floats:
    """Over the first axis. It is sorted first, so that its order can't tip a tie by rounding."""
    return np.sort(values, axis=0).mean(axis=0)


def each_member(logits: Any, read: Callable[[Any], Member]) -> list[Member]:
    """Read each of a stack or list, once all are known to have the same shape."""
    stack = (
        logits if isinstance(logits, list | tuple) else np.atleast_1d(as_array("logits", logits))
    )
    if len(stack) < 2:
        raise InputError(f"an ensemble needs at least 2 members, and logits has {len(stack)}")
    members = []
    for number, values in enumerate(stack):
        try:
            if _shape(values) != _shape(stack[0]):
                raise InputError("its shape differs from the first member's")
            members.append(read(values))
        except InputError as error:
            raise InputError(f"member {number} (the first axis of logits): {error}") from None
    return members


def _shape(values: Any) -> tuple[Any, ...]:
    """Also of a list of items that differ in length."""
    listed = isinstance(values, list | tuple)
    shapes = [as_array("logits", each).shape for each in values] if listed else []
    if len(set(shapes)) > 1:
        return tuple(shapes)
    return (len(shapes), *shapes[0]) if shapes else tuple(np.shape(values))
