"""A classifier's logits."""

from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import SUM_TOLERANCE, Floats, Integers
from seqcal.scores.arrays import Runs, as_array
from seqcal.scores.evidence import Kind, Temperatures, one_temperature
from seqcal.scores.logits import Logits, Scorers, log_odds
from seqcal.scores.softmax import Scale


class ClassLogits(Logits):
    """`logits` is [items, classes]. Declare probabilities with `scale="probability"`."""

    kind: Kind = "classes"

    def __init__(self, logits: Any, *, scale: Scale | None = None) -> None:
        values = as_array("logits", logits)
        if values.ndim != 2:
            raise InputError(f"logits has shape {values.shape}, and must be [items, classes]")
        super().__init__(values, Runs.singles(len(values)), scale)

    @property
    def predicted(self) -> Integers:
        """The most probable class, the first in a tie."""
        return self._softmax.best[self._items]

    def probabilities(self, temperature: float = 1.0) -> Floats:
        return self._softmax.probabilities(self._items, one_temperature(temperature))

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        return self._softmax.log_top(self._items, one_temperature(temperature))

    def shortfall(self, classes: Integers) -> Floats:
        """How far the logit of each item's class lies below its highest."""
        return self._softmax.shortfall(self._items, classes)

    def shortfall_moments(self, temperature: float) -> tuple[Floats, Floats]:
        """Its mean and variance for each item, were the class drawn at that temperature."""
        return self._softmax.shortfall_moments(self._items, temperature)

    def features(self) -> dict[str, Floats]:
        # Energy is left out, so that logits and log-probabilities calibrate alike.
        return {name: log_odds(self.score(name)) for name in ("margin", "entropy")}

    def _scorers(self) -> Scorers:
        return {
            "max_softmax": self._probability,
            "margin": lambda: self._softmax.margin(self._items),
            "entropy": lambda: 1 - self._softmax.entropy(self._items),
            "energy": self._energy,
        }

    def _energy(self) -> Floats:
        log_sum = self._softmax.log_sum(self._items)
        if len(log_sum) and (np.abs(log_sum) <= SUM_TOLERANCE).all():
            raise InputError("energy needs raw logits, and these rows are already normalised")
        # Unlike a sigmoid, this keeps large values apart.
        return (1 + log_sum / (1 + np.abs(log_sum))) / 2
