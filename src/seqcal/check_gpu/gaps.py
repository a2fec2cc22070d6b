"""How far two answers lie apart, and how far they may."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor

# Each leaves room for float32 sums taken in another order, and none for a wrong formula.
VALUES = 1e-3
GRADIENTS = 5e-2
"""Through a whole network, where rounding moves some units across their kink."""
UPDATES = 1e-1
STRINGS = 0.15
"""The share of strings that may differ, since rounding decides a near tie."""


class Gap(NamedTuple):
    check: str
    size: float
    limit: float

    @property
    def passed(self) -> bool:
        return self.size <= self.limit  # and so never NaN


def relative(expected: Tensor, found: Tensor) -> float:
    expected, found = (each.detach().cpu().double() for each in (expected, found))
    return float((found - expected).norm() / expected.norm())


def share_unlike(expected: Iterable[object], found: Iterable[object]) -> float:
    unlike = [one != other for one, other in zip(expected, found, strict=True)]
    return sum(unlike) / len(unlike)


def joined(tensors: Iterable[Tensor | None]) -> Tensor:
    return torch.cat([each.detach().cpu().flatten() for each in tensors if each is not None])
