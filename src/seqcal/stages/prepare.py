from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from seqcal.catalog import READERS
from seqcal.data import prepare as stores
from seqcal.data.store import Store
from seqcal.stages.command import run
from seqcal.text import Alphabet

# By name, so that only the stores that use it depend on its code.
OVERLAP = "seqcal.data.overlap:Overlap"


def prepare(
    data_root: Path,
    tested: tuple[Path, ...],
    out: Path,
    processes: int,
    split: stores.Split,
    sources: list[dict[str, Any]],
    symbols: str,
    max_length: int,
) -> None:
    """Read or render a split's samples into a store, less those that reappear in `tested`."""
    samples = (sample for folder in tested for sample in Store(folder))
    overlap = resolve_name(OVERLAP)(samples) if tested else ()
    sieve = stores.Sieve(split, Alphabet(symbols), max_length, overlap)
    readers = [READERS.load(source["use"])(**source["options"]) for source in sources]
    stores.prepare(readers, data_root, sieve, out, processes)


if __name__ == "__main__":
    run(prepare)
