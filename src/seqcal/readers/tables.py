"""Opens a table in the format that its name or the user gives."""

from collections.abc import Callable, Collection
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.delimited import DelimitedTable
from seqcal.readers.json_lines import JsonLinesTable
from seqcal.readers.parquet import ParquetTable
from seqcal.readers.table import Table

TABLES: dict[str, Callable[[Path, Collection[str]], Table]] = {
    "csv": DelimitedTable,
    "tsv": DelimitedTable,
    "jsonl": lambda path, _: JsonLinesTable(path),
    "parquet": lambda path, _: ParquetTable(path),
}
OTHER_NAMES = {"json": "jsonl", "ndjson": "jsonl", "pq": "parquet"}
TABLE_ENDINGS = {f".{name}" for name in (*TABLES, *OTHER_NAMES)}


def open_table(path: Path, file_format: str | None, expected: Collection[str]) -> Table:
    """`expected` names columns that may be there, by which a header is told from a title."""
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty")
    name = file_format or path.suffix[1:].lower()
    return TABLES[OTHER_NAMES.get(name, name)](path, expected)
