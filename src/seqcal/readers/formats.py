"""Opens a table in the format that its name or the user gives."""

from collections.abc import Callable, Collection
from pathlib import Path

from seqcal.errors import InputError, nearest
from seqcal.readers.delimited import DelimitedTable
from seqcal.readers.json_lines import JsonLinesTable
from seqcal.readers.parquet import ParquetTable
from seqcal.readers.table import Table

FORMATS: dict[str, Callable[[Path, Collection[str]], Table]] = {
    "csv": DelimitedTable,
    "tsv": DelimitedTable,
    "jsonl": lambda path, _: JsonLinesTable(path),
    "parquet": lambda path, _: ParquetTable(path),
}
OTHER_ENDINGS = {"json": "jsonl", "ndjson": "jsonl", "pq": "parquet"}


def open_table(path: Path, file_format: str | None, expected: Collection[str]) -> Table:
    """`expected` names columns that may be there, by which a header is told from a title."""
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if not path.is_file():
        raise InputError(f"{path}: is a folder or a pipe, and a saved file is needed")
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty")
    name = (file_format or path.suffix[1:]).lower()
    if opener := FORMATS.get(OTHER_ENDINGS.get(name, name)):
        return opener(path, expected)
    if file_format:
        raise InputError(f"unknown format {file_format!r}; {nearest(file_format, FORMATS)}")
    raise InputError(
        f"{path}: its name ends in none of {', '.join(FORMATS)}. "
        "Save it as one of those, or if it is one, say which with --format"
    )
