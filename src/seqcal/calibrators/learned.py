"""Platt scaling plus a small curve for each feature, so that it can also improve the ranking."""

from itertools import islice, pairwise
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from seqcal.calibrators.base import Observed, raw_confidence
from seqcal.calibrators.curve import Curve
from seqcal.calibrators.logistic import (
    SLIGHT_PENALTY,
    LogOddsMap,
    bounded_log_odds,
    regress,
    sigmoid,
)
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence

KNOTS = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)
"""As quantiles, so that neither a feature's unit nor its outliers matter."""
FEATURE = "feature "


class Learned(LogOddsMap):
    penalty: ClassVar[float] = 4.0
    """A prior that a curve moves the log-odds by about 0.5 from one knot to the next."""

    slope: float
    intercept: float
    curves: dict[str, Curve]
    """What each feature adds to the log-odds."""

    @classmethod
    def refusal(cls, evidence: Evidence) -> str | None:
        return None if evidence.features() else "needs logits, or features beside the confidence"

    @classmethod
    def features_of(cls, batch: Evidence) -> dict[str, Floats]:
        return batch.features()

    @classmethod
    def observe(cls, batch: Evidence) -> Observed:
        features = {FEATURE + name: each for name, each in sorted(cls.features_of(batch).items())}
        return {"confidence": raw_confidence(batch), **features}

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        log_odds, bounds = bounded_log_odds(observed["confidence"])
        knots = {
            name: np.unique(np.quantile(values, KNOTS, method="inverted_cdf")).tolist()
            for name, values in observed.items()
            if name.startswith(FEATURE)
        }
        ramps = [
            (observed[name].clip(low, high) - low) / (high - low)
            for name, at in knots.items()
            for low, high in pairwise(at)
        ]
        penalties = [SLIGHT_PENALTY] + [cls.penalty] * len(ramps)
        intercept, weights = regress([log_odds, *ramps], correct, penalties)
        rises = iter(weights[1:])
        curves = {
            name.removeprefix(FEATURE): Curve(
                at=at, values=np.cumsum([0.0, *islice(rises, len(at) - 1)]).tolist()
            )
            for name, at in knots.items()
        }
        return cls(log_odds_range=bounds, slope=weights[0], intercept=intercept, curves=curves)

    @property
    def features(self) -> list[str]:
        return list(self.curves)

    def confidence(self, batch: Evidence) -> Floats:
        features = self.features_of(batch)
        added = sum(curve(features[name]) for name, curve in self.curves.items())
        return sigmoid(self.slope * self.log_odds(batch) + self.intercept + added)
