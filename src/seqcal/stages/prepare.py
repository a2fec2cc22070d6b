from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from seqcal.catalog import READERS
from seqcal.data import prepare as stores
from seqcal.data.media import MEDIA, MediumName
from seqcal.data.sieve import Sieve, Split
from seqcal.data.source import Source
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
    stores.prepare([_reader(**source) for source in sources], data_root, sieve, out, processes)


def _reader(use: str, options: dict[str, Any], unpacked: str | None) -> Source:
    # An absolute path is not taken relative to data_root.
    return READERS.load(use)(**options | ({"path": Path(unpacked).absolute()} if unpacked else {}))


if __name__ == "__main__":
    run(prepare)
