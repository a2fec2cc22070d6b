"""Tidy tables, as CSV."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from seqcal.files import atomic

Row = Mapping[str, Any]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_rows(path: Path, rows: Iterable[Row], columns: str) -> None:
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns.split(), lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: _inert(cell) for name, cell in row.items()} for row in rows)


def concatenate(parts: Iterable[Path], out: Path) -> None:
    """Join tables that share a header."""

    def lines() -> Iterator[bytes]:
        for number, part in enumerate(parts):
            yield from part.read_bytes().splitlines(keepends=True)[bool(number) :]

    with atomic(out) as partial:
        partial.write_bytes(b"".join(lines()))


def _inert(cell: object) -> object:
    """Datasets are named after users' folders, and a spreadsheet must not run such a name."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
