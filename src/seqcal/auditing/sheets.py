"""Writes rows to a table, a batch at a time, in the format that its name asks for."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from seqcal.errors import InputError
from seqcal.files import atomic
from seqcal.readers.values import NUMBER

Batches = Iterator[pa.RecordBatch]
# A spreadsheet runs such a cell. Apostrophes before it count, so that no two texts become one.
FORMULA = r"^['\s]*[=+\-@]"


def write_rows(path: Path, batches: Batches) -> None:
    write = writer_for(path)
    first = next(batches)
    with atomic(path) as unfinished, unfinished.open("wb") as file:
        write(file, first.schema, chain([first], batches))


def writer_for(path: Path) -> Callable[[BinaryIO, pa.Schema, Batches], None]:
    if (ending := path.suffix.lower()) not in _WRITERS:
        raise InputError(f"{path}: its name must end in one of {', '.join(_WRITERS)}")
    return _WRITERS[ending]


def _write_parquet(file: BinaryIO, schema: pa.Schema, batches: Batches) -> None:
    with pq.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write(batch)


def _write_delimited(separator: str, file: BinaryIO, schema: pa.Schema, batches: Batches) -> None:
    names = _inert(pa.array(schema.names)).to_pylist()
    for number, batch in enumerate(batches):
        options = pyarrow.csv.WriteOptions(include_header=not number, delimiter=separator)
        cells = pa.record_batch([_inert(column) for column in batch.columns], names)
        pyarrow.csv.write_csv(cells, file, options)


def _inert(column: pa.Array) -> pa.Array:
    """The cells, with an apostrophe before each that a spreadsheet would take for a formula."""
    if pa.types.is_primitive(column.type):
        return column
    text = _as_text(column)
    risky = pc.match_substring_regex(text, FORMULA)
    if not risky.true_count:
        return text
    number = pc.match_substring_regex(pc.replace_substring(text, ",", "."), NUMBER)
    return pc.if_else(pc.and_not(risky, number), pc.binary_join_element_wise("'", text, ""), text)


def _as_text(column: pa.Array) -> pa.Array:
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # lists, records and bytes
        spell = partial(json.dumps, ensure_ascii=False, default=str)
        return pa.array([v if v is None else spell(v) for v in column.to_pylist()], pa.string())


_WRITERS: dict[str, Callable[[BinaryIO, pa.Schema, Batches], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".parquet": _write_parquet,
}
