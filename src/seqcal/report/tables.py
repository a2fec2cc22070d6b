"""Reads the CSV tables behind the report, and picks rows from them."""

import csv
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from seqcal.auditing.decisions import Estimate
from seqcal.errors import InputError
from seqcal.study.rows import FORMULA_STARTS, Row
from seqcal.study.tables import COLUMNS


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[Row]
    _indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[Row]]] = field(
        default_factory=dict, repr=False, compare=False
    )

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, **wanted: object) -> "Table":
        # A page asks for thousands of cells, too many to scan the rows for each.
        columns = tuple(wanted)
        if columns not in self._indexes:
            index = self._indexes[columns] = defaultdict(list)
            for row in self.rows:
                index[tuple(row[column] for column in columns)].append(row)
        return Table(self.path, self._indexes[columns].get(tuple(wanted.values()), []))

    def having(self, column: str, values: Container[object]) -> "Table":
        return Table(self.path, [row for row in self.rows if row[column] in values])

    def distinct(self, column: str) -> list[Any]:
        """A column's values in order of first appearance, which is the order of display."""
        return list(dict.fromkeys(row[column] for row in self.rows))

    def one(self, **wanted: object) -> Row | None:
        rows = self.where(**wanted).rows
        if len(rows) > 1:
            place = ", ".join(f"{column} {value}" for column, value in wanted.items())
            raise InputError(f"{self.path}: {len(rows)} rows have {place}; the report needs one")
        return rows[0] if rows else None

    def estimates(self, **wanted: object) -> dict[str, Estimate]:
        """By metric."""
        rows = self.where(**wanted)
        found = {metric: rows.estimate(metric=metric) for metric in rows.distinct("metric")}
        return {metric: estimate for metric, estimate in found.items() if estimate}

    def estimate(self, **wanted: object) -> Estimate | None:
        row = self.one(**wanted)
        if row is None or row["value"] is None:
            return None
        return Estimate(row["value"], row.get("low"), row.get("high"))


def read_table(folder: Path, name: str) -> Table:
    path = folder / f"{name}.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file, restval="")
        for column in COLUMNS[name].split():
            if column not in (reader.fieldnames or ()):
                raise InputError(f"{path}: the column '{column}' is missing")
        return Table(path, [_parse(row, path, reader.line_num) for row in reader])


def _parse(row: dict[str, Any], path: Path, line: int) -> Row:
    for column in row.keys() & _PARSERS.keys():
        try:
            row[column] = _PARSERS[column](row[column])
        except ValueError:
            raise InputError(f"{path}, line {line}: {column} can't be {row[column]!r}") from None
    return row


def _number(text: str) -> float | None:
    return float(text) if text and math.isfinite(float(text)) else None


def _flag(text: str) -> bool:
    return bool(["false", "true"].index(text.lower()))


def _symbol(code_point: str) -> str:
    """The character that `U+0061` names. A gap stays empty."""
    if code_point and not re.fullmatch(r"U\+[0-9A-Fa-f]{4,6}", code_point):
        raise ValueError(code_point)
    return code_point and chr(int(code_point[2:], 16))


def _quoted(cell: str) -> str:
    if not cell.startswith('"'):
        raise ValueError(cell)
    return json.loads(cell)


def _name(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell.removeprefix("'") if cell[1:].startswith(FORMULA_STARTS) else cell


_PARSERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(["value", "low", "high", "level", "confidence", "accuracy"], _number),
    **dict.fromkeys(["sd", "probability", "spearman", "perplexity", "threshold"], _number),
    **dict.fromkeys(["lower", "upper", "temperature", "frequency", "share"], float),
    **dict.fromkeys(["max_error", "bound", "coverage", "risk", "seconds"], float),
    "more_labels": lambda text: int(text) if text else None,
    **dict.fromkeys(["item", "prediction", "reference"], _quoted),
    **dict.fromkeys(["dataset", "easy", "hard", "subject"], _name),
    **dict.fromkeys(["n", "count", "seed", "seeds"], int),
    **dict.fromkeys(["true", "predicted"], _symbol),
    **dict.fromkeys(["chosen", "on_edge", "at_bound", "applied"], _flag),
}
