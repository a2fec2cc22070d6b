"""Picks a sample's list from a miner's ranked strings."""

import torch
from torch import Tensor

from seqcal.models.strings import Similar, lengths, to_width


def rivals(strings: Tensor, scores: Tensor, labels: Tensor, count: int, max_length: int) -> Similar:
    """The first `count` of ranked strings that are possible, short enough and not the label."""
    usable = scores.isfinite() & (lengths(strings) <= max_length)
    strings, labels = to_width(strings, max_length + 1), to_width(labels, max_length + 1)
    usable &= (strings != labels[:, None]).any(-1)
    order = (~usable).to(torch.uint8).argsort(dim=1, stable=True)[:, :count]
    present = usable.gather(1, order)
    return Similar(strings.take_along_dim(order[..., None], 1) * present[..., None], present)
