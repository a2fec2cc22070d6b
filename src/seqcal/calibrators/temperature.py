"""Temperature scaling (Guo et al.), for classes, decoder steps and CTC frames."""

from collections.abc import Iterable
from math import exp, log
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import PositiveFloat

from seqcal.calibrators.base import Calibrator, Observed
from seqcal.calibrators.class_likelihood import likeliest_temperature
from seqcal.errors import InputError
from seqcal.metrics.samples import Floats
from seqcal.scores import ClassLogits, Evidence

if TYPE_CHECKING:
    from scipy.interpolate import CubicSpline

LOG_BOUND = log(8)
KNOWN = np.linspace(-LOG_BOUND, LOG_BOUND, 13)
"""Each item's log-confidence is smooth in log T, so its values here stand in for its logits."""
LEAST_LOG = -1e6  # a spline cannot pass through the logarithm of 0
COARSE, FINE = 25, 500
"""Steps from T = 1 to either bound."""


class Temperature(Calibrator):
    temperature: PositiveFloat
    at_bound: bool = False
    """The best temperature may lie outside the range searched."""

    @classmethod
    def refusal(cls, evidence: Evidence) -> str | None:
        return "needs logits; for plain scores use platt" if evidence.kind == "scores" else None

    @classmethod
    def fit(
        cls, batches: Iterable[Evidence], correct: ArrayLike, labels: ArrayLike | None = None
    ) -> Self:
        if labels is None:
            return super().fit(batches, correct)
        logits, *more = batches
        if more or not isinstance(logits, ClassLogits):
            raise InputError("labels go with a single batch of class logits")
        temperature, at_bound = likeliest_temperature(logits, labels)
        return cls(temperature=temperature, at_bound=at_bound)

    @classmethod
    def observe(cls, batch: Evidence) -> Observed:
        at_known = [batch.log_confidence(exp(each)) for each in KNOWN]
        return {"whole": np.stack(at_known, axis=1).clip(min=LEAST_LOG)}

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        curves = through_known(observed["whole"])

        def brier(step: int) -> tuple[float, int]:
            # Unlike the log loss, this is bounded, so a few wrong labels cannot steer the fit.
            confidence = np.exp(curves(LOG_BOUND * step / FINE).clip(max=0))
            return float(np.mean((confidence - correct) ** 2)), abs(step)

        stride = FINE // COARSE
        near = min(range(-FINE, FINE + 1, stride), key=brier)
        best = min(range(max(near - stride, -FINE), min(near + stride, FINE) + 1), key=brier)
        return cls(temperature=exp(LOG_BOUND * best / FINE), at_bound=abs(best) == FINE)

    def confidence(self, batch: Evidence) -> Floats:
        return np.exp(batch.log_confidence(self.temperature))


def through_known(values: Floats) -> "CubicSpline":
    """Each item's value as a function of log T, from [items, KNOWN]."""
    from scipy.interpolate import CubicSpline  # slow to import, and applying never needs it

    return CubicSpline(KNOWN, values.T)
