"""Temperature scaling (Guo et al.), fitted to the confidence of whole sequences."""

from collections.abc import Sequence
from math import exp, log
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat

from seqcal.calibrators.base import Calibrator, Evidence

LOG_BOUND = log(8)
LOG_TOLERANCE = 1e-3


class Temperature(Calibrator):
    temperature: PositiveFloat
    at_bound: bool = False
    """The best temperature may lie outside the range searched, from 1/8 to 8."""

    @classmethod
    def fit(cls, batches: Sequence[Evidence], correct: NDArray[np.bool_]) -> Self:
        from scipy.optimize import minimize_scalar  # slow to import, and applying never needs it

        def brier(log_temperature: float) -> float:
            # Unlike the log loss, this is bounded, so a few wrong labels cannot steer the fit.
            trial = cls(temperature=exp(log_temperature))
            confidence = np.concatenate([trial.confidence(batch) for batch in batches])
            return float(np.mean((confidence - correct) ** 2))

        # The score is flat far from its minimum, where a line search alone could be stranded.
        coarse = np.linspace(-LOG_BOUND, LOG_BOUND, 7).tolist()
        nearest = min(range(len(coarse)), key=lambda i: (brier(coarse[i]), abs(coarse[i])))
        bounds = coarse[max(nearest - 1, 0)], coarse[min(nearest + 1, len(coarse) - 1)]
        best = minimize_scalar(brier, bounds=bounds, options={"xatol": LOG_TOLERANCE}).x
        return cls(temperature=exp(best), at_bound=bool(LOG_BOUND - abs(best) < 5 * LOG_TOLERANCE))

    def confidence(self, batch: Evidence) -> NDArray[np.float64]:
        return np.exp(batch.log_confidence(self.temperature))
