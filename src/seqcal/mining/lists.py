"""Mined lists on disk: one for each place in the fine-tuning pool."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor

from seqcal.files import FORMAT_METADATA, atomic
from seqcal.models.strings import Similar, lengths, to_width


def rivals(strings: Tensor, scores: Tensor, labels: Tensor, count: int, max_length: int) -> Similar:
    """The first `count` of ranked strings that are possible, short enough and not the label."""
    usable = scores.isfinite() & (lengths(strings) <= max_length)
    strings, labels = to_width(strings, max_length + 1), to_width(labels, max_length + 1)
    usable &= (strings != labels[:, None]).any(-1)
    order = (~usable).to(torch.uint8).argsort(dim=1, stable=True)[:, :count]
    present = usable.gather(1, order)
    return Similar(strings.take_along_dim(order[..., None], 1) * present[..., None], present)


def write_lists(path: Path, batches: Iterable[Similar]) -> None:
    compact = [(strings.to("cpu", torch.int16), present.cpu()) for strings, present in batches]
    strings, present = (torch.cat(column) for column in zip(*compact, strict=True))
    with atomic(path) as partial:
        save_file({"strings": strings, "present": present}, partial, FORMAT_METADATA)


class MinedLists:
    """Joins the lists of several miners."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._files = [load_file(path) for path in paths]

    def __call__(self, places: NDArray[np.int64]) -> Similar:
        strings, present = (
            torch.cat([file[name][places] for file in self._files], 1) for name in Similar._fields
        )
        return Similar(strings.long(), present)
