from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from seqcal.catalog import READERS
from seqcal.data import prepare as stores
from seqcal.data.media import MEDIA, MediumName
from seqcal.data.sieve import Sieve, Split
from seqcal.data.store import Store
from seqcal.stages.command import run
from seqcal.text import Alphabet


def prepare(
    data_root: Path,
    tested: tuple[Path, ...],
    out: Path,
    processes: int,
    split: Split,
    sources: list[dict[str, Any]],
    symbols: str,
    max_length: int,
    medium: MediumName,
    label_rule: str | None,
) -> None:
    """Read or render a split's samples into a store, less those that reappear in `tested`."""
    samples = (sample for folder in tested for sample in Store(folder))
    overlap = resolve_name(MEDIA[medium].overlap)(samples) if tested else ()
    fold = resolve_name(label_rule) if label_rule else None
    sieve = Sieve(split, Alphabet(symbols), max_length, overlap, medium, fold)
    readers = [READERS.load(source["use"])(**source["options"]) for source in sources]
    stores.prepare(readers, data_root, sieve, out, processes)


if __name__ == "__main__":
    run(prepare)
