"""CSV and TSV. Every cell is read as text, and rows are numbered as a spreadsheet shows them."""

import csv
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from reprlib import repr as brief

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers
from seqcal.readers.dialect import (
    Dialect,
    find_header,
    is_simply_quoted,
    merges_rows,
    settle_quotes,
)
from seqcal.readers.table import BATCH_ROWS, Batch, Cells


class DelimitedTable:
    def __init__(self, path: Path, expected: Collection[str]) -> None:
        self.path = path
        self._dialect, self._header_row, self.names = find_header(path, expected)
        self.notes = []
        if self._header_row > 1:
            self.notes.append(
                f"{path}: the header is row {self._header_row}; what is above it is not read"
            )

    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        for rows, columns in self._filled_rows():
            yield {n: Cells(self.path, n, columns[self.names.index(n)], rows) for n in names}

    def rows(self) -> Iterator[pa.RecordBatch]:
        for _, columns in self._filled_rows():
            yield pa.record_batch(columns, names=self.names)

    def _filled_rows(self) -> Iterator[tuple[Integers, list[pa.Array]]]:
        done = self._header_row
        for columns in self._columns():
            rows = done + 1 + np.arange(len(columns[0]))
            done += len(rows)
            if (blank := _blank_rows(columns)).any():
                rows, columns = rows[~blank], [column.filter(~blank) for column in columns]
            yield rows, columns

    def _columns(self) -> Iterator[list[pa.Array]]:
        """Arrow reads a regular file. From any irregular row on, the slower `csv` takes over."""
        done, dialect = self._header_row, self._dialect
        if is_simply_quoted(self.path, dialect.separator):
            with suppress(pa.ArrowInvalid):
                for batch in self._regular_batches():
                    yield batch.columns
                    done += len(batch)
                return
        else:
            dialect = settle_quotes(self.path, dialect)
        rows = self._checked_rows(dialect, done)
        while run := list(islice(rows, BATCH_ROWS)):
            yield [pa.array(column, pa.string()) for column in zip(*run, strict=True)]

    def _regular_batches(self) -> Iterator[pa.RecordBatch]:
        numbered = [str(index) for index in range(len(self.names))]
        with pa.OSFile(bytes(self.path)) as file:
            yield from pyarrow.csv.open_csv(
                file,
                pyarrow.csv.ReadOptions(skip_rows=self._header_row, column_names=numbered),
                pyarrow.csv.ParseOptions(
                    delimiter=self._dialect.separator, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(numbered, pa.string())),
            )

    def _checked_rows(self, dialect: Dialect, done: int) -> Iterator[list[str]]:
        width = len(self.names)
        named = max(index for index, name in enumerate(self.names, 1) if name)
        number = 0
        try:
            for number, row in enumerate(dialect.rows(self.path), 1):
                if number <= done:
                    continue
                if "\n" in (text := "".join(row)) or "\r" in text:
                    self._refuse_merged(number, row)
                if len(row) == width:
                    yield row
                    continue
                too_short = len(row) < named and "".join(row).strip()
                if too_short or "".join(row[width:]).strip():
                    raise self._wrong_width(number, row)
                yield (row + [""] * width)[:width]
        except csv.Error as error:
            raise InputError(
                f"{self.path}, row {number + 1}: a quoted cell is not closed properly ({error}). "
                'Text with a quote goes in quotes, with its own doubled: "say ""hi"""'
            ) from None

    def _refuse_merged(self, number: int, row: list[str]) -> None:
        if merges_rows(row, self._dialect.separator):
            raise InputError(
                f"{self.path}, row {number}: a quote opens here and closes on a later line, but "
                "those lines look like rows of their own. If they are, put each text with a quote "
                'in quotes, with its own doubled: "say ""hi""". If not, use JSON Lines or Parquet'
            )

    def _wrong_width(self, number: int, row: list[str]) -> InputError:
        message = (
            f"{self.path}, row {number}: the header has {len(self.names)} cells "
            f"and this row has {len(row)}: {brief(row)}"
        )
        if len(row) > len(self.names):
            message += f". A text or number with {self._dialect.separator!r} in it needs quotes"
        return InputError(message)


def _blank_rows(columns: list[pa.Array]) -> np.ndarray:
    blank = np.ones(len(columns[0]), dtype=bool)
    for column in columns:
        blank &= np.asarray(pc.binary_length(pc.utf8_trim_whitespace(column))) == 0
        if not blank.any():
            break
    return blank
