"""Pairs output with the references that lie at the same place on a page, or in time."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seqcal.readers.recognisers.documents import Piece
from seqcal.readers.recognisers.overlaps import Extents, nearest_spans, sharing
from seqcal.readers.references.regions import Region

# Two regions are at one place where they share this much of the smaller one.
LEAST_SHARE = 0.5


class Place(NamedTuple):
    """The numbers of some pieces, and the regions that they cover, both in reading order."""

    pieces: list[int]
    regions: list[Region]


def without_ignored(lines: Sequence[Piece], regions: Sequence[Region]) -> list[Piece]:
    """The lines, less the words (or wordless lines) that lie most in a region not to be scored."""
    if not any(region.ignored for region in regions) or not _comparable(lines, regions):
        return list(lines)
    kept, skipped = [], iter(_ignored([p for line in lines for p in line.words or [line]], regions))
    for line in lines:
        parts = line.words or [line]
        scored = [part for part in parts if not next(skipped)]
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

    these, those = _extents(pieces), _extents(regions)
    rows, columns, shares = sharing(these, those)
    rows, columns = rows[shares >= LEAST_SHARE], columns[shares >= LEAST_SHARE]
    if timed:
        # Times are rough, so a word between two segments belongs to the nearer.
        rows = np.append(rows, np.arange(len(pieces)))
        columns = np.append(columns, nearest_spans(these, those))
    count = len(pieces) + len(regions)
    graph = coo_array((np.ones(len(rows)), (rows, len(pieces) + columns)), shape=(count, count))
    labels = connected_components(graph, directed=False)[1].tolist()

    order = list(range(len(regions)))
    if not timed:
        first = np.full(len(regions), len(pieces))
        np.minimum.at(first, columns, rows)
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


def _ignored(pieces: Sequence[Piece], regions: Sequence[Region]) -> list[bool]:
    """Whether each lies in a region not to be scored, and more so than in any other."""
    rows, columns, shares = sharing(_extents(pieces), _extents(regions))
    kinds = np.array([region.ignored for region in regions], dtype=int)
    in_scored, in_ignored = most = np.zeros((2, len(pieces)))
    np.maximum.at(most, (kinds[columns], rows), shares)
    return ((in_ignored >= LEAST_SHARE) & (in_ignored > in_scored)).tolist()


def _extents(things: Sequence[Piece] | Sequence[Region]) -> Extents:
    return Extents.of(each.extent for each in things)
