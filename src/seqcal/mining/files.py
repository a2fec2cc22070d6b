"""Mined lists, on disk. Apart from the miners, so that training does not depend on them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save

from seqcal.files import FORMAT_METADATA, atomic
from seqcal.models.strings import Similar


def write_lists(path: Path, batches: Iterable[Similar]) -> None:
    compact = [(strings.to("cpu", torch.int16), present.cpu()) for strings, present in batches]
    strings, present = (torch.cat(column) for column in zip(*compact, strict=True))
    with atomic(path) as partial:
        partial.write_bytes(save({"strings": strings, "present": present}, FORMAT_METADATA))


def read_lists(path: Path) -> Similar:
    """The strings stay in 16 bits, as they are stored."""
    return Similar(**load_file(path))


class MinedLists:
    """Joins several miners' lists, which have a row for each place in the fine-tuning pool."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._lists = [read_lists(path) for path in paths]

    def __call__(self, places: NDArray[np.int64]) -> Similar:
        strings = torch.cat([each.strings[places] for each in self._lists], 1)
        present = torch.cat([each.present[places] for each in self._lists], 1)
        return Similar(strings.long(), present)
