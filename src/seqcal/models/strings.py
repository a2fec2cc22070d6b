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


def cut_at_end(paths: Tensor) -> Tensor:
    """What a decoder's steps spell: nothing after the first end token."""
    return paths * (paths != 0).cumprod(-1)


def collapsed(paths: Tensor) -> Tensor:
    """What CTC paths spell. Each must close with a blank."""
    starts = token_starts(paths)
    places = (starts.cumsum(-1) - 1).clamp(min=0)
    return torch.zeros_like(paths).scatter_add(-1, places, paths * starts)


def token_starts(paths: Tensor) -> Tensor:
    """True at the frames where such a path starts a token."""
    return (paths != 0) & (paths != paths.roll(1, -1))
