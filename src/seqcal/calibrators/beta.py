"""Beta calibration (Kull et al.): the log-odds become `a log p - b log(1 - p) + intercept`."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat

from seqcal.calibrators.base import Observed
from seqcal.calibrators.logistic import LogOddsMap, bounded_log_odds, regress_rising, sigmoid
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence


class Beta(LogOddsMap):
    rescales_only: ClassVar[bool] = True

    a: NonNegativeFloat
    b: NonNegativeFloat
    intercept: float

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        log_odds, bounds = bounded_log_odds(observed["confidence"])
        intercept, (a, b) = regress_rising(_tails(log_odds), correct)
        return cls(log_odds_range=bounds, a=a, b=b, intercept=intercept)

    def confidence(self, batch: Evidence) -> Floats:
        low, high = _tails(self.log_odds(batch))
        return sigmoid(self.a * low + self.b * high + self.intercept)


def _tails(log_odds: Floats) -> list[Floats]:
    return [-np.logaddexp(0, -log_odds), np.logaddexp(0, log_odds)]
