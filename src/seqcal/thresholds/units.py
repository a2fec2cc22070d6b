"""Items or groups, drawn at random in a way that neither row order nor group names can change."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from seqcal.metrics.samples import Integers

Keys = NDArray[np.uint64]


def content_keys(*columns: NDArray[np.generic]) -> Keys:
    """A hash of each item's values (SplitMix64)."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys += np.add(column, 0.0, dtype=np.float64).view(np.uint64)  # -0.0 becomes 0.0
        keys += np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            keys ^= keys >> np.uint64(shift)
            keys *= np.uint64(factor)
    return keys


class Units(NamedTuple):
    """The independent units in a random order: the groups where given, and else the items."""

    rows: Integers
    """The first unit's rows, then the second's, and so on."""
    sizes: Integers
    random: np.random.Generator

    @classmethod
    def shuffled(cls, keys: Keys, groups: Integers | None) -> Self:
        # Seeded by the data: a fixed seed would favour the same ranks in every sample.
        random = np.random.default_rng(int(keys.sum()))
        if groups is None:
            rows = np.argsort(keys)
            random.shuffle(rows)
            return cls(rows, np.broadcast_to(np.int64(1), len(keys)), random)
        sizes = np.bincount(groups)
        group_keys = np.zeros(len(sizes), np.uint64)
        np.add.at(group_keys, groups, keys)
        order = random.permutation(np.argsort(group_keys))
        return cls(np.lexsort((keys, np.argsort(order)[groups])), sizes[order], random)

    def independent_rows(self) -> Integers:
        """At most one row of each unit, with every row as likely as any other.

        Taking one of every group would weigh a page of one word like a page of a thousand.
        """
        drawn = self.random.integers(self.sizes.max(), size=len(self.sizes))
        starts = np.cumsum(self.sizes) - self.sizes
        return self.rows[(starts + drawn)[drawn < self.sizes]]
