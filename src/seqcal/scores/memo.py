"""Keeps costly results, so that the folds of a cross-validation share them."""

from collections.abc import Callable, Hashable

import numpy as np
from numpy.typing import NDArray

from seqcal.metrics.samples import Floats, Integers

MOST_KEYS = 32  # a temperature fit's 13 points, and room to spare
FEWEST_KEYS = 4
MOST_VALUES = 1 << 25


class Memo:
    """For each recently used key, the values of those of `size` places that were asked for."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._room = min(MOST_KEYS, max(FEWEST_KEYS, MOST_VALUES // max(size, 1)))
        self._kept: dict[Hashable, tuple[Floats, NDArray[np.bool_]]] = {}

    def get(self, key: Hashable, places: Integers, compute: Callable[[Integers], Floats]) -> Floats:
        values, known = self._kept.pop(key, None) or (
            np.empty(self._size),
            np.zeros(self._size, bool),
        )
        if len(missing := places[~known[places]]):
            values[missing] = compute(missing)
            known[missing] = True
        self._kept[key] = values, known
        if len(self._kept) > self._room:
            del self._kept[next(iter(self._kept))]
        return values[places]
