"""Each bin's right answers beyond those promised, from samples in any order and without a sort.

They are summed as integers, which unlike floats give the same total in every order.
"""

from collections.abc import Callable

import numpy as np

from seqcal.metrics.samples import Floats, Integers, Samples

BLOCK = 1 << 14  # samples; their arrays stay in the processor's cache
BITS_IN_CELL = 44  # of a float64's 52


def equal_range_surplus(samples: Samples, bins: int) -> Floats:
    return _surplus_by(lambda confidence: bin_numbers(confidence, bins), samples, bins)


def bin_numbers(confidence: Floats, bins: int) -> Integers:
    """Of equal-width bins `(lo, hi]`, the first of which also holds 0."""
    # The product may round across an edge, so it only picks the edge to compare with.
    edge = np.rint(confidence * bins)
    edge -= (confidence <= edge / bins) & (confidence > 0)
    return edge.astype(np.int64)


def equal_mass_surplus(samples: Samples, last_ranks: Integers) -> Floats:
    """Of bins that end with the ties at those ranks. Only the cells that hold one are sorted."""
    cell = _cells(samples.confidence)
    sizes = np.bincount(cell)
    holding = np.searchsorted(sizes.cumsum(), last_ranks, side="right")
    is_cut = np.isin(np.arange(len(sizes)), holding)
    near = samples.take(np.flatnonzero(is_cut.take(cell))).sorted_by_size()
    edges = near.confidence[last_ranks - np.where(is_cut, 0, sizes).cumsum()[holding]]

    whole = np.where(is_cut, 0, _surplus_by(_cells, samples, len(sizes)))
    bins = len(edges) + 1
    of_cells = np.bincount(np.searchsorted(holding, np.arange(len(sizes))), whole, bins)
    return of_cells + _surplus_by(edges.searchsorted, near, bins)


def _cells(confidence: Floats) -> Integers:
    """Numbers that rise with confidence, finest near 1: 256 to each halving of the doubt."""
    doubt = 1 - confidence
    bits = doubt.clip(min=2.0**-54, out=doubt).view(np.int64)
    np.subtract(np.float64(1).view(np.int64), bits, out=bits)
    bits >>= BITS_IN_CELL
    return bits


def _surplus_by(number: Callable[[Floats], Integers], samples: Samples, bins: int) -> Floats:
    total = len(samples.correct)
    scale = 2.0 ** (63 - total.bit_length())  # as fine as the sum allows
    sums = np.zeros(bins, np.int64)
    for start in range(0, total, BLOCK):
        confidence, correct = samples.take(slice(start, start + BLOCK))
        residual = correct.astype(np.float64)
        residual -= confidence
        residual *= scale
        np.add.at(sums, number(confidence), residual.astype(np.int64))
    return sums / scale
