"""Items that succeed or fail together, such as the words of a page, and how much that adds."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.errors import InputError
from seqcal.metrics.samples import Flags, Floats, Integers, refuse

# More groups are pooled at random into this many, which moves a margin by about 1%.
MOST_GROUPS = 4096


class Groups(NamedTuple):
    of_item: Integers
    sizes: Integers

    @property
    def degrees_of_freedom(self) -> float:
        """A few large groups among many small ones tell no more than a few groups do."""
        shares = self.sizes / len(self.of_item)
        return max(float(1 / (shares @ shares)) - 1, 1.0)

    def among(self, rows: Integers | Flags | slice) -> "Groups":
        return _counted(self.of_item[rows])

    def totals(self, values: Floats, cells: Integers | int = 0, width: int = 1) -> Floats:
        """Each group's sum of the values in each cell."""
        places = self.of_item if width == 1 else self.of_item * width + cells
        sums = np.bincount(places, values, len(self.sizes) * width)
        return sums.reshape(-1, width).astype(np.float64, copy=False)

    def jackknife(self, values: Floats, cells: Integers | int = 0, width: int = 1) -> Floats:
        """How leaving out each group moves each cell's sum. The squares add up to its variance."""
        totals, count = self.totals(values, cells, width), len(self.sizes)
        if count == 1:
            return np.zeros_like(totals)
        shares = self.sizes[:, None] / len(self.of_item)
        return (totals - shares * totals.sum(axis=0)) / (1 - shares) * np.sqrt(1 - 1 / count)


def grouped(names: ArrayLike, order: Integers, *contents: NDArray[Any]) -> Groups:
    """The groups of the items that `order` has arranged into the columns `contents`.

    They are numbered by what they hold, so that neither their names nor the rows' order matter.
    """
    groups = _counted(group_codes(names, len(order))[order])
    mixed = np.zeros(len(order))
    for column in contents:
        mixed *= np.pi
        mixed += column
        np.arctan(mixed, out=mixed)
    numbers = np.empty(len(groups.sizes), dtype=np.int64)
    shuffled = np.random.default_rng(0).permutation(len(numbers)) % MOST_GROUPS
    numbers[np.argsort(np.bincount(groups.of_item, mixed))] = shuffled
    return _counted(numbers[groups.of_item])


def _counted(codes: Integers) -> Groups:
    sizes = np.bincount(codes)
    return Groups(codes if sizes.all() else (np.cumsum(sizes > 0) - 1)[codes], sizes[sizes > 0])


def group_codes(groups: ArrayLike, items: int) -> Integers:
    """Each item's group as a number from 0, in order of name and with none left out."""
    names = np.asarray(groups)
    if names.shape != (items,):
        raise InputError(f"groups has shape {names.shape}, and must name one for each of {items}")
    if names.dtype.kind in "iu" and names.min() >= 0 and names.max() < items:
        return _counted(names.astype(np.int64, copy=False)).of_item
    # NumPy turns a NaN in a list of strings into text, so look at what was given.
    given = names if isinstance(groups, np.ndarray) else np.asarray(groups, dtype=object)
    refuse("groups", given, (given != given) | (given == np.array(None)), "the name of a group")
    return np.unique(names.astype(str) if names.dtype == object else names, return_inverse=True)[1]
