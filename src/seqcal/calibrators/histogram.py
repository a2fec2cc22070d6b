"""Histogram binning (Zadrozny and Elkan): each bin of equal mass gives its own accuracy."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from seqcal.calibrators.base import Calibrator, Observed, raw_confidence
from seqcal.calibrators.curve import check_rising
from seqcal.calibrators.logistic import softened
from seqcal.catalog import Share
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence


class Histogram(Calibrator):
    rescales_only: ClassVar[bool] = True

    edges: list[float]
    """The highest confidence of each bin but the last."""
    values: list[Share]

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        confidence = observed["confidence"]
        count = round(len(correct) ** (1 / 3))  # balances the bins' noise against their width
        tops = np.quantile(confidence, np.arange(1, count + 1) / count, method="inverted_cdf")
        # Where many items tie at the very top, they get a bin to themselves.
        below_top = confidence[confidence < tops[-1]].max(initial=-1)
        edges = np.unique(np.minimum(tops[:-1], below_top))
        edges = edges[edges >= 0]
        bins = edges.searchsorted(confidence)
        values = np.bincount(bins, softened(correct)) / np.bincount(bins)
        return cls(edges=edges.tolist(), values=values.tolist())

    def confidence(self, batch: Evidence) -> Floats:
        return np.array(self.values)[np.searchsorted(self.edges, raw_confidence(batch))]

    @model_validator(mode="after")
    def _check_edges(self) -> Self:
        check_rising(self.edges, len(self.values) - 1)
        return self
