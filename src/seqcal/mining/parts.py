"""Mines a part at a time, so that a killed job loses only the part that it was at."""

import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from seqcal.data.unfinished import unfinished
from seqcal.mining.files import read_lists, write_lists
from seqcal.models.strings import Similar

log = logging.getLogger(__name__)

PART_SIZE = 2**14


@contextmanager
def mined_in_parts(
    mine: Callable[[slice], Iterable[Similar]], total: int, key: str, out: Path
) -> Iterator[Similar]:
    """Give the lists of `total` items, to be written to `out`. `key` names what makes them."""
    starts = range(0, total, PART_SIZE)
    paths = [unfinished(out) / key / f"{start}.safetensors" for start in starts]
    if done := sum(path.exists() for path in paths):
        log.info("resuming after %d of %d parts", done, len(paths))
    for start, path in zip(starts, paths, strict=True):
        if not path.exists():
            write_lists(path, mine(slice(start, start + PART_SIZE)))
    strings, present = zip(*map(read_lists, paths), strict=True)
    yield Similar(torch.cat(strings), torch.cat(present))
    shutil.rmtree(unfinished(out))
