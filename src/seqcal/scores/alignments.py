"""CTC's forward pass, which reads only the columns of the blank and of a string's own tokens."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from seqcal.metrics.samples import Floats, Integers
from seqcal.scores.arrays import Runs

LogProbability = Callable[[Integers, Integers], Floats]
"""Of the classes in [columns, rows], at those rows."""

STATES = 1 << 14  # of the strings that advance together
LEAST_PLAIN_LOG = -600.0  # nearer to float64's least, a product of probabilities loses digits


class Arithmetic(NamedTuple):
    add: np.ufunc
    multiply: np.ufunc
    zero: float
    one: float
    from_log: np.ufunc
    to_log: np.ufunc


PLAIN = Arithmetic(np.add, np.multiply, 0.0, 1.0, np.exp, np.log)
LOGARITHMIC = Arithmetic(np.logaddexp, np.add, -np.inf, 0.0, np.positive, np.positive)


def log_prefixes(
    log_probability: LogProbability, frames: Runs, tokens: Integers, strings: Runs, blank: int
) -> Floats:
    """For each string of n tokens, n + 1 log-probabilities over all alignments, end to end.

    They are those of the output starting with its first 1, 2, ... n tokens, and of being just it.
    """
    results = Runs.packed(strings.lengths + 1)
    flat = np.empty(results.lengths.sum())
    pending = np.arange(len(strings.lengths))
    # Plain products are several times faster, so only strings that underflow take logarithms.
    for arithmetic in (PLAIN, LOGARITHMIC):
        for items in _batches(pending, frames.lengths, strings.lengths):
            own, written = strings.take(items), results.take(items)
            columns = np.full((own.lengths.max() + 1, len(items)), blank)
            columns[own.positions() + 1, own.owners()] = tokens[own.places()]
            table = _forward(log_probability, frames.take(items), columns, own.lengths, arithmetic)
            flat[written.places()] = table[written.positions(), written.owners()]
        pending = np.flatnonzero(flat[results.starts + strings.lengths] < LEAST_PLAIN_LOG)
    return flat.clip(max=0)


def _batches(items: Integers, frames: Integers, sizes: Integers) -> Iterator[Integers]:
    """Strings of like size, those with the most frames first."""
    items = items[np.argsort(-sizes[items], kind="stable")]
    while len(items):
        batch, items = np.split(items, [max(1, STATES // (sizes[items[0]] + 1))])
        yield batch[np.argsort(-frames[batch], kind="stable")]


def _forward(
    log_probability: LogProbability,
    frames: Runs,
    columns: Integers,
    sizes: Integers,
    arithmetic: Arithmetic,
) -> Floats:
    """`columns` is [1 + tokens, strings], with the blank first. The result has the same shape."""
    add, multiply, zero, one, from_log, to_log = arithmetic
    # Row i: the frames so far spell i tokens, and the last frame is a blank, or is token i.
    on_blank, on_token, begun = np.full((3, *columns.shape), zero)
    on_blank[0] = one
    needs_no_blank = np.where(columns[1:] != columns[:-1], one, zero)
    for frame in range(frames.lengths[0]):
        live = slice(np.count_nonzero(frames.lengths > frame))
        chance = from_log(log_probability(frames.starts[live] + frame, columns[:, live]))
        blanks, held = on_blank[:, live], on_token[:, live]
        ready = add(blanks[:-1], multiply(held[:-1], needs_no_blank[:, live]))
        entering = multiply(ready, chance[1:])
        add(begun[:-1, live], entering, out=begun[:-1, live])
        multiply(add(blanks, held), chance[0], out=blanks)
        add(multiply(held[1:], chance[1:]), entering, out=held[1:])
    whole = sizes, np.arange(len(sizes))
    begun[whole] = add(on_blank[whole], on_token[whole])
    with np.errstate(divide="ignore"):
        return to_log(begun)
