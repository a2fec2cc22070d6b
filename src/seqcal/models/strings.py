"""Strings as tensors: tokens along the last axis, then at least one 0."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class Similar(NamedTuple):
    """For each sample, a list of strings that resemble its label."""

    strings: Tensor
    """[samples, list, tokens]"""
    present: Tensor
    """[samples, list]: False where a list is shorter than the rest."""


def pack(strings: Sequence[Sequence[int]]) -> Tensor:
    width = max(map(len, strings)) + 1
    return torch.tensor([[*string, *[0] * (width - len(string))] for string in strings])


def lengths(strings: Tensor) -> Tensor:
    return (strings != 0).sum(-1)


def within(lengths: Tensor, width: int) -> Tensor:
    """[..., width]: True at the first `lengths` places."""
    return torch.arange(width, device=lengths.device) < lengths[..., None]


def to_width(strings: Tensor, width: int) -> Tensor:
    """Add or remove padding."""
    return functional.pad(strings, (0, width - strings.shape[-1]))


def needed_width(*strings: Tensor) -> int:
    return max(int(lengths(each).max()) for each in strings) + 1
