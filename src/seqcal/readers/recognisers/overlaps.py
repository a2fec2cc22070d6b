"""Which boxes or spans of time overlap, without comparing each with every other."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from seqcal.metrics.samples import Floats, Integers

# Whisper gives some words no duration.
LEAST_SIZE = 1e-6


class Extents(NamedTuple):
    """Each is shaped (things, dimensions)."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, extents: Iterable[tuple[float, ...] | None]) -> "Extents":
        low, high = np.hsplit(np.array(list(extents), dtype=float), 2)
        return cls(low, np.maximum(high, low + LEAST_SIZE))

    def take(self, rows: Integers) -> "Extents":
        return Extents(self.low[rows], self.high[rows])

    def size(self) -> Floats:
        return (self.high - self.low).prod(axis=1)

    def overlap(self, other: "Extents") -> Floats:
        """Row by row, in each dimension. A gap is negative."""
        return np.minimum(self.high, other.high) - np.maximum(self.low, other.low)


def sharing(these: Extents, those: Extents) -> tuple[Integers, Integers, Floats]:
    """Pairs that include all that overlap, and how much of the smaller one each shares."""
    rows, columns = _level_pairs(these, those)
    ours, theirs = these.take(rows), those.take(columns)
    shared = ours.overlap(theirs).clip(0).prod(axis=1)
    return rows, columns, shared / np.minimum(ours.size(), theirs.size())


def nearest_spans(these: Extents, spans: Extents) -> Integers:
    """For each, the first of the spans, which are in order, to overlap it most or miss it least."""
    each, reach = np.arange(len(these.low)), np.maximum.accumulate(spans.high[:, 0])
    after = spans.low[:, 0].searchsorted(these.low[:, 0])
    before = reach.searchsorted(reach.take(after - 1, mode="clip"))
    rows, columns = np.hstack(
        [_level_pairs(these, spans), (each, before), (each, after.clip(max=len(reach) - 1))]
    )
    overlap = these.take(rows).overlap(spans.take(columns))[:, 0]
    order = np.lexsort((columns, -overlap, rows))
    return columns[order[rows[order].searchsorted(each)]]


def _level_pairs(these: Extents, those: Extents) -> Integers:
    """The pairs, some twice, that overlap in time or in height. Then one starts in the other."""
    return np.hstack([_starting_inside(these, those), _starting_inside(those, these)[::-1]])


def _starting_inside(hosts: Extents, guests: Extents) -> Integers:
    order = np.argsort(guests.low[:, -1])
    first, end = guests.low[order, -1].searchsorted([hosts.low[:, -1], hosts.high[:, -1]])
    counts = end - first
    places = np.arange(counts.sum()) + np.repeat(end - counts.cumsum(), counts)
    return np.stack([np.repeat(np.arange(len(counts)), counts), order[places]])
