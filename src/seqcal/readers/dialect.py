"""How a delimited file is written: its separator, its header's row, and what its quotes mean."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from seqcal.errors import InputError
from seqcal.readers.table import OPENING_ROWS, blocks_of_lines, name_key

SEPARATORS = ",\t;|"
LONGEST_CELL = 1 << 26


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True

    def rows(self, path: Path, *, strict: bool = True) -> Iterator[list[str]]:
        # A page of recognised text can pass the default limit.
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from csv.reader(
                file,
                delimiter=self.separator,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=strict,
            )


class Header(NamedTuple):
    dialect: Dialect
    row: int
    names: list[str]


def find_header(path: Path, expected: Collection[str]) -> Header:
    """The opening row with the most expected names, or else the first that looks like a table's."""
    keys = set(map(name_key, expected))
    candidates = []
    for dialect in map(Dialect, SEPARATORS):
        with suppress(csv.Error):
            for row, cells in enumerate(islice(dialect.rows(path, strict=False), OPENING_ROWS), 1):
                candidates.append(Header(dialect, row, [cell.strip() for cell in cells]))

    def merit(header: Header) -> tuple[int, int, int, int]:
        # One expected name proves nothing: it may be a title, or a recognised word.
        found = max(len(keys.intersection(map(name_key, header.names))), 1)
        filled = sum(map(bool, header.names))
        return found, min(filled, 2), -header.row, filled

    if not any(any(header.names) for header in candidates):
        raise InputError(f"{path}: there is no header in its first {OPENING_ROWS} rows")
    return max(candidates, key=merit)


def is_simply_quoted(path: Path, separator: str) -> bool:
    """Whether every quote belongs to a whole quoted cell on one line. Arrow checks none of that."""
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{separator}\r\n]*)'
    pattern = rf"\A(?:\xef\xbb\xbf)?(?:{cell}[{separator}\r\n])*{cell}\z"
    return all(
        pc.match_substring_regex(pa.scalar(block), pattern).as_py()
        for block in blocks_of_lines(path)
        if b'"' in block
    )


def settle_quotes(path: Path, dialect: Dialect) -> Dialect:
    """Recognisers write TSV with no quoting, where a word's opening quote must not swallow rows."""
    if dialect.separator != "\t":
        return dialect
    try:
        swallows = any(
            "\t" in cell and ("\n" in cell or "\r" in cell)
            for row in dialect.rows(path)
            for cell in row
        )
    except csv.Error:
        swallows = True
    return replace(dialect, quoted=not swallows)


def merges_rows(row: list[str], separator: str) -> bool:
    """Whether a cell's two quotes may be strays, in two rows with numbers in the same places."""

    def shape(cells: list[str]) -> list[bool]:
        return [bool(re.fullmatch(r"[-+\d.,eE% ]*\d[% ]*", cell)) for cell in cells]

    for at, cell in enumerate(row):
        first, *others = re.split(r"\r\n?|\n", cell)
        if not others:
            continue
        upper, lower = (
            row[:at] + first.split(separator),
            others[-1].split(separator) + row[at + 1 :],
        )
        if len(upper) == len(lower) == len(row):
            numbers = list(zip(shape(upper), shape(lower), strict=True))
            if any(map(all, numbers)) or not any(shape(row[:at] + row[at + 1 :])):
                return True
    return False
