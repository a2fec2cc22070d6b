"""JSON Lines: one object a line."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers
from seqcal.readers.table import OPENING_ROWS, Batch, Cells, blocks_of_lines

ARROW_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


class JsonLinesTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        lines = next(blocks_of_lines(path)).splitlines()
        opening = islice(self._records(lines, 1), OPENING_ROWS)
        self.names = list(dict.fromkeys(key for _, record in opening for key in record))

    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        start = 1
        for block in blocks_of_lines(self.path):
            lines = block.splitlines()
            table = self._read_uniform(block, lines, start, names)
            if table is None:
                table, numbers = self._read_mixed(lines, start, names)
            else:
                numbers = start + np.arange(len(lines))
            yield {
                name: Cells(self.path, name, table[name].combine_chunks(), numbers, "line")
                for name in names
            }
            start += len(lines)

    def rows(self) -> Iterator[pa.RecordBatch]:
        """A key keeps its type if it has one throughout, and is otherwise written as JSON text."""
        kinds: dict[str, set[type]] = defaultdict(set)
        for records in self._blocks():
            for record in records:
                for key, value in record.items():
                    kinds[key].add(str if _is_huge(value) else type(value))
        types = {key: _common_type(seen - {type(None)}) for key, seen in kinds.items()}
        for records in filter(None, self._blocks()):
            columns = {}
            for key, kind in types.items():
                values = [record.get(key) for record in records]
                columns[key] = pa.array(
                    map(_spelled, values) if kind == pa.string() else values, kind
                )
            yield pa.record_batch(columns)

    def _blocks(self) -> Iterator[list[dict[str, Any]]]:
        start = 1
        for block in blocks_of_lines(self.path):
            lines = block.splitlines()
            yield [record for _, record in self._records(lines, start)]
            start += len(lines)

    def _read_uniform(
        self, block: bytes, lines: list[bytes], start: int, names: Sequence[str]
    ) -> pa.Table | None:
        """The fast way, if every line holds an object with the first one's types."""
        _, first = next(self._records(lines, start), (start, {}))
        # Left to infer types, Arrow would turn labels that look like dates into timestamps.
        schema = pa.schema({n: ARROW_TYPES.get(type(first.get(n)), pa.string()) for n in names})
        try:
            table = pyarrow.json.read_json(
                pa.BufferReader(block),
                pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
                pyarrow.json.ParseOptions(
                    explicit_schema=schema, unexpected_field_behavior="ignore"
                ),
            )
            table.validate(full=True)
        except pa.ArrowInvalid:
            return None
        return table if len(table) == len(lines) else None

    def _read_mixed(
        self, lines: list[bytes], start: int, names: Sequence[str]
    ) -> tuple[pa.Table, Integers]:
        numbers, rows = [], []
        for number, record in self._records(lines, start):
            numbers.append(number)
            rows.append({name: self._cell(record.get(name), number, name) for name in names})
        schema = pa.schema(dict.fromkeys(names, pa.string()))
        return pa.Table.from_pylist(rows, schema), np.array(numbers, dtype=np.int64)

    def _cell(self, value: object, number: int, name: str) -> bytes | None:
        if isinstance(value, list | dict):
            raise InputError(
                f"{self.path}, line {number}, column {name!r}: "
                "holds a list or an object, where one value is needed"
            )
        return _spelled(value)

    def _records(self, lines: list[bytes], start: int) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(lines, start):
            if not (text := line.decode("utf-8-sig").strip()):
                continue
            try:
                record = json.loads(text)
                cause = "this is not an object"
            except json.JSONDecodeError as error:
                record, cause = None, f"not valid JSON at character {error.colno} ({error.msg})"
            if not isinstance(record, dict):
                if text.startswith("["):
                    cause = "a JSON array starts here"
                raise InputError(
                    f"{self.path}, line {number}: {cause}. JSON Lines has one whole object a line"
                )
            yield number, record


def _spelled(value: object) -> bytes | None:
    if value is None:
        return None
    if not isinstance(value, str):
        # JSON has one kind of number, in which 7.0 is 7.
        value = json.dumps(value, ensure_ascii=False).removesuffix(".0")
    return value.encode(errors="backslashreplace")


def _is_huge(value: object) -> bool:
    """Whether a whole number is more than a float holds exactly."""
    return isinstance(value, int) and abs(value) > 2**53


def _common_type(kinds: set[type]) -> pa.DataType:
    if kinds == {int, float}:
        return pa.float64()
    return ARROW_TYPES.get(kinds.pop(), pa.string()) if len(kinds) == 1 else pa.string()
