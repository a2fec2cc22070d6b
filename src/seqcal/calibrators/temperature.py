"""Temperature scaling (Guo et al.), fitted to the confidence of whole sequences."""

from collections.abc import Iterable
from math import exp, log
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat

from seqcal.calibrators.base import Calibrator, Evidence

LOG_BOUND = log(8)
LOG_STEP = LOG_BOUND / 500
KNOWN_POINTS = 13
LEAST_LOG = -1e6  # a spline cannot pass through the logarithm of 0


class Temperature(Calibrator):
    temperature: PositiveFloat
    at_bound: bool = False
    """The best temperature may lie outside the range searched, from 1/8 to 8."""

    @classmethod
    def fit(cls, batches: Iterable[Evidence], correct: NDArray[np.bool_]) -> Self:
        from scipy.interpolate import CubicSpline  # slow to import, and applying never needs it

        # Each sample's log-confidence is smooth in log T, so a few values stand in for its logits.
        known = np.linspace(-LOG_BOUND, LOG_BOUND, KNOWN_POINTS)
        at_known = [[batch.log_confidence(exp(each)) for each in known] for batch in batches]
        curves = CubicSpline(known, np.concatenate(at_known, axis=1).clip(min=LEAST_LOG))

        def brier(log_temperature: float) -> float:
            # Unlike the log loss, this is bounded, so a few wrong labels cannot steer the fit.
            confidence = np.exp(curves(log_temperature).clip(max=0))
            return float(np.mean((confidence - correct) ** 2))

        tried = np.arange(-LOG_BOUND, LOG_BOUND + LOG_STEP / 2, LOG_STEP).tolist()
        best = min(tried, key=lambda each: (brier(each), abs(each)))
        return cls(temperature=exp(best), at_bound=best in (tried[0], tried[-1]))

    def confidence(self, batch: Evidence) -> NDArray[np.float64]:
        return np.exp(batch.log_confidence(self.temperature))
