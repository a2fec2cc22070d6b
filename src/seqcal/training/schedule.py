"""How long and how fast to train."""

from math import ceil, cos, pi
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from seqcal.settings import Settings


class Schedule(Settings):
    samples: PositiveInt
    """How many samples to show the model, counting repeats."""
    batch_size: int = Field(default=64, ge=2)
    optimizer: Literal["adamw", "adadelta"] = "adamw"
    learning_rate: PositiveFloat = 0.003
    """The peak rate."""
    warmup: float = Field(default=0.1, ge=0, lt=1)
    """The share of the steps over which the rate rises."""
    decay: Literal["cosine", "none"] = "cosine"
    weight_decay: NonNegativeFloat = 0.05
    clip: PositiveFloat = 5.0
    """The largest norm that a gradient keeps."""

    @property
    def steps(self) -> int:
        return ceil(self.samples / self.batch_size)

    def rate(self, step: int) -> float:
        done = (step + 0.5) / self.steps
        if done < self.warmup:
            return self.learning_rate * done / self.warmup
        if self.decay == "none":
            return self.learning_rate
        return self.learning_rate * (1 + cos(pi * (done - self.warmup) / (1 - self.warmup))) / 2


def pool(available: int, samples: int) -> NDArray[np.int64]:
    """The rows of a store that a run of this length uses: evenly spaced, so from every source.

    Mining and every fine-tuning run use the same rows, so strings are mined only once.
    """
    size = min(available, samples)
    return np.arange(size) * available // size
