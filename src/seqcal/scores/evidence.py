"""What calibrators see of a model's output for a batch of items."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats

Kind = Literal["scores", "classes", "frames", "steps"]
Temperatures = float | Sequence[float]


class Evidence(Protocol):
    @property
    def kind(self) -> Kind: ...

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        """The log-probability of each prediction, with the logits divided by `temperature`.

        The predictions stay the same. Kind "steps" also takes one temperature for each step,
        the last of them repeated. Kind "scores" has no logits, and takes only 1.
        """

    def features(self) -> dict[str, Floats]:
        """Finite signs of each item's reliability, other than the confidence itself."""


def step_temperatures(temperature: Temperatures) -> list[float]:
    values = np.atleast_1d(np.asarray(temperature, np.float64))
    if values.ndim != 1 or not len(values) or not (np.isfinite(values) & (values > 0)).all():
        raise InputError(f"temperature is {temperature}, and must be positive and finite")
    return values.tolist()


def one_temperature(temperature: Temperatures) -> float:
    first, *more = step_temperatures(temperature)
    if more:
        raise InputError("only a decoder's steps take a temperature for each step")
    return first
