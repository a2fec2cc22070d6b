"""What every reader gives: a confidence and an outcome for each item."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqcal.metrics.samples import Floats, Samples


class Categories(NamedTuple):
    """A column of few distinct values. Item i has `names[codes[i]]`."""

    names: list[str]
    codes: NDArray[np.int32]


@dataclass(frozen=True)
class Predictions:
    """`judged_by` says what counted as right, and `notes` what the user may not have meant."""

    confidence: Floats
    correct: NDArray[np.bool_]
    judged_by: str
    categories: dict[str, Categories] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def slices(self, column: str) -> dict[str, Samples]:
        """The items of each value of a column, in order of name."""
        names, codes = self.categories[column]
        ends = np.cumsum(np.bincount(codes))
        rows = dict(zip(names, np.split(np.argsort(codes), ends[:-1]), strict=True))
        return {
            name: Samples(self.confidence[rows[name]], self.correct[rows[name]])
            for name in sorted(names)
        }
