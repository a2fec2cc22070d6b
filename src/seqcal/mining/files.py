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


class MinedLists:
    """Joins several miners' lists, which have a row for each place in the fine-tuning pool."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._files = [load_file(path) for path in paths]

    def __call__(self, places: NDArray[np.int64]) -> Similar:
        strings, present = (
            torch.cat([file[name][places] for file in self._files], 1) for name in Similar._fields
        )
        return Similar(strings.long(), present)
