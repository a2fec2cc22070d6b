"""Isotonic regression, drawn through the centre of each flat run (Oron and Flournoy).

The plain staircase would tie most items, and lose their ranking.
"""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import field_validator

from seqcal.calibrators.base import Calibrator, Observed, raw_confidence
from seqcal.calibrators.curve import Curve
from seqcal.calibrators.logistic import softened
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence


class Isotonic(Calibrator):
    rescales_only: ClassVar[bool] = True

    curve: Curve

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        from scipy.optimize import isotonic_regression  # slow to import

        scores, ties, counts = np.unique(
            observed["confidence"], return_inverse=True, return_counts=True
        )
        runs = isotonic_regression(np.bincount(ties, correct) / counts, weights=counts).blocks
        starts, ends = runs[:-1], runs[1:] - 1
        sizes = np.add.reduceat(counts, starts)
        centres = np.add.reduceat(scores * counts, starts) / sizes
        values = np.add.reduceat(np.bincount(ties, softened(correct)), starts) / sizes
        at = centres.clip(scores[starts], scores[ends])  # rounding could merge two neighbours
        return cls(curve=Curve(at=at.tolist(), values=values.tolist()))

    def confidence(self, batch: Evidence) -> Floats:
        return self.curve(raw_confidence(batch))

    @field_validator("curve")
    @classmethod
    def _check_probabilities(cls, curve: Curve) -> Curve:
        if not 0 <= min(curve.values) <= max(curve.values) <= 1:
            raise ValueError("its values must lie from 0 to 1")
        return curve
