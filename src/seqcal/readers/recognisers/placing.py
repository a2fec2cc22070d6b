"""Pairs output with the references that lie at the same place on a page, or in time."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seqcal.metrics.samples import Floats
from seqcal.readers.recognisers.documents import Piece
from seqcal.readers.references.regions import Region

# Two regions are at one place where they share this much of the smaller one.
LEAST_SHARE = 0.5
# Whisper gives some words no duration.
LEAST_SIZE = 1e-6


class Place(NamedTuple):
    """The numbers of some pieces, and the regions that they cover, both in reading order."""

    pieces: list[int]
    regions: list[Region]


def without_ignored(lines: Sequence[Piece], regions: Sequence[Region]) -> list[Piece]:
    """The lines, less the words (or wordless lines) that lie most in a region not to be scored."""
    if not any(region.ignored for region in regions) or not _comparable(lines, regions):
        return list(lines)
    kept = []
    for line in lines:
        parts = line.words or [line]
        shares = _shares(parts, regions)
        scored = [
            part
            for part, row in zip(parts, shares, strict=True)
            if row.max() < LEAST_SHARE or not all(regions[i].ignored for i in _best(row))
        ]
        if len(scored) == len(parts):
            kept.append(line)
        elif scored:
            rest = Piece.of(scored)
            kept.append(replace(line, text=rest.text, extent=rest.extent, words=scored))
    return kept


def places(pieces: Sequence[Piece], regions: Sequence[Region]) -> list[Place]:
    """Each piece and region is in one place. Without boxes or times, that is the same for all."""
    timed = all(len(region.extent or ()) == 2 for region in regions)
    if timed:
        regions = sorted(regions, key=lambda region: (region.extent, region.text))
    if not _comparable(pieces, regions) or (timed and len(regions) == 1):
        return [Place(list(range(len(pieces))), list(regions))]
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    linked = _shares(pieces, regions) >= LEAST_SHARE
    if timed:
        # Times are rough, so a word between two segments belongs to the nearer.
        nearest = _overlaps(_extents(pieces), _extents(regions))[..., 0].argmax(axis=1)
        linked[np.arange(len(pieces)), nearest] = True
    rows, columns = np.nonzero(linked)
    count = len(pieces) + len(regions)
    graph = coo_array((np.ones(len(rows)), (rows, len(pieces) + columns)), shape=(count, count))
    labels = connected_components(graph, directed=False)[1].tolist()

    order = list(range(len(regions)))
    if not timed:
        first = np.where(linked.any(axis=0), linked.argmax(axis=0), len(pieces)).tolist()
        hosts = [*pieces, None]
        order.sort(key=lambda at: (first[at], _along(hosts[first[at]], regions[at])))
    found: dict[int, Place] = defaultdict(lambda: Place([], []))
    for at, label in enumerate(labels[: len(pieces)]):
        found[label].pieces.append(at)
    for at in order:
        found[labels[len(pieces) + at]].regions.append(regions[at])
    return list(found.values())


def _along(line: Piece | None, region: Region) -> tuple[float, float, str]:
    """How far a box is along a line, in the direction in which the line is read."""
    left, top, *_ = region.extent or ()
    if line is None or line.extent is None:
        return top, left, region.text
    if line.extent[3] - line.extent[1] > line.extent[2] - line.extent[0]:
        return top, left, region.text
    leftwards = any(unicodedata.bidirectional(char) in ("R", "AL") for char in line.text)
    return -left if leftwards else left, top, region.text


def _comparable(pieces: Sequence[Piece], regions: Sequence[Region]) -> bool:
    extents = [piece.extent for piece in pieces] + [region.extent for region in regions]
    sizes = {len(extent or ()) for extent in extents}
    return bool(pieces and regions) and sizes in ({2}, {4})


def _best(shares: Floats) -> list[int]:
    return np.flatnonzero(shares == shares.max()).tolist()


def _extents(things: Sequence[Piece] | Sequence[Region]) -> Floats:
    """Shaped (things, low or high, dimensions)."""
    extents = np.array([each.extent for each in things], dtype=float).reshape(len(things), 2, -1)
    extents[:, 1] = np.maximum(extents[:, 1], extents[:, 0] + LEAST_SIZE)
    return extents


def _overlaps(these: Floats, those: Floats) -> Floats:
    """For each pair and dimension. A gap is negative."""
    low = np.maximum(these[:, None, 0], those[None, :, 0])
    return np.minimum(these[:, None, 1], those[None, :, 1]) - low


def _shares(pieces: Sequence[Piece], regions: Sequence[Region]) -> Floats:
    these, those = _extents(pieces), _extents(regions)
    sizes = [(each[:, 1] - each[:, 0]).prod(axis=1) for each in (these, those)]
    return _overlaps(these, those).clip(0).prod(axis=2) / np.minimum.outer(*sizes)
