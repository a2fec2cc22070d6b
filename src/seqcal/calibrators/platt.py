"""Platt scaling: a line on the log-odds of the confidence."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat

from seqcal.calibrators.base import Observed
from seqcal.calibrators.logistic import LogOddsMap, bounded_log_odds, regress_rising, sigmoid
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence


class Platt(LogOddsMap):
    rescales_only: ClassVar[bool] = True

    slope: NonNegativeFloat
    intercept: float

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        log_odds, bounds = bounded_log_odds(observed["confidence"])
        intercept, (slope,) = regress_rising([log_odds], correct)
        return cls(log_odds_range=bounds, slope=slope, intercept=intercept)

    def confidence(self, batch: Evidence) -> Floats:
        return sigmoid(self.slope * self.log_odds(batch) + self.intercept)
