"""A temperature for each of a decoder's first steps, and one for the rest (Slossberg et al.)."""

from math import exp, log
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat

from seqcal.calibrators.base import Calibrator, Observed
from seqcal.calibrators.temperature import KNOWN, LEAST_LOG, LOG_BOUND, Temperature, through_known
from seqcal.metrics.samples import Floats
from seqcal.scores import Evidence

STEPS = 5
PULL = 1.0
"""Towards the single temperature, so that a step with little evidence stays near it."""


class StepTemperature(Calibrator):
    temperatures: list[PositiveFloat] = Field(min_length=1)
    """The last holds for all later steps."""
    at_bound: bool = False

    @classmethod
    def refusal(cls, evidence: Evidence) -> str | None:
        if evidence.kind == "steps":
            return None
        return f"needs the logits of a decoder's steps, and these are {evidence.kind}"

    @classmethod
    def observe(cls, batch: Evidence) -> Observed:
        """The log-confidence is a sum over steps, so each step's part can be probed alone."""
        raw = batch.log_confidence().clip(min=LEAST_LOG)
        changes = np.empty((len(raw), STEPS, len(KNOWN)))
        for step, point in np.ndindex(changes.shape[1:]):
            temperatures = [exp(KNOWN[point]) if at == step else 1.0 for at in range(STEPS)]
            changes[:, step, point] = batch.log_confidence(temperatures).clip(min=LEAST_LOG) - raw
        return {"raw": raw, "changes": changes}

    @classmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self:
        from scipy.optimize import minimize  # slow to import

        raw, changes = observed["raw"], observed["changes"]
        single = Temperature.learn({"whole": raw[:, None] + changes.sum(1)}, correct)
        start = np.full(STEPS, log(single.temperature))
        curves = [through_known(changes[:, step]) for step in range(STEPS)]

        def brier(logs: Floats) -> tuple[float, Floats]:
            steps = list(zip(curves, logs, strict=True))
            total = raw + sum(curve(at) for curve, at in steps)
            confidence = np.exp(total.clip(max=0))
            misses, moved = confidence - correct, logs - start
            slopes = np.array([curve(at, 1) for curve, at in steps]) * (total < 0)
            loss = misses @ misses + PULL * moved @ moved
            return loss, 2 * (slopes @ (misses * confidence) + PULL * moved)

        logs = minimize(brier, start, jac=True, bounds=[(-LOG_BOUND, LOG_BOUND)] * STEPS).x
        return cls(temperatures=np.exp(logs).tolist(), at_bound=bool(max(abs(logs)) >= LOG_BOUND))

    def confidence(self, batch: Evidence) -> Floats:
        return np.exp(batch.log_confidence(self.temperatures))
