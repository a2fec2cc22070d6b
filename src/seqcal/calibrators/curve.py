"""A function stored as points, straight between them and flat beyond."""

from itertools import pairwise
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from seqcal.metrics.samples import Floats
from seqcal.settings import Settings


class Curve(Settings):
    at: list[float] = Field(min_length=1)
    values: list[float]

    def __call__(self, points: Floats) -> Floats:
        return np.interp(points, self.at, self.values)

    @model_validator(mode="after")
    def _check_points(self) -> Self:
        check_rising(self.at, len(self.values))
        return self


def check_rising(points: list[float], expected: int) -> None:
    if len(points) != expected or any(low >= high for low, high in pairwise(points)):
        raise ValueError(f"expected {expected} points in rising order")
