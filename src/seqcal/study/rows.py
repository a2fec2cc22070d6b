"""Tidy tables, as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from seqcal.files import atomic

Row = Mapping[str, Any]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NEGATIVE_NUMBER = re.compile(r"-[\d.]+(e[-+]?\d+)?")


def write_rows(path: Path, rows: Iterable[Row], columns: str) -> None:
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns.split(), lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: _inert(cell) for name, cell in row.items()} for row in rows)


def read_rows(path: Path) -> Iterator[Row]:
    """Every cell as text, which writing leaves as it is."""
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _inert(cell: object) -> object:
    """Datasets are named after users' folders, and a spreadsheet must not run such a name."""
    risky = isinstance(cell, str) and cell.startswith(FORMULA_STARTS)
    return f"'{cell}" if risky and not NEGATIVE_NUMBER.fullmatch(str(cell)) else cell
