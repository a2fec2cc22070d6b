"""Finds the columns that the user means among those that a table has."""

from dataclasses import astuple, dataclass, fields
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.table import name_key


@dataclass(frozen=True)
class Columns:
    """The file's own names for its columns, where they are not these."""

    confidence: str | None = None
    correct: str | None = None
    prediction: str | None = None
    reference: str | None = None
    id: str | None = None

    @property
    def expected(self) -> list[str]:
        return [*(role.name for role in fields(self)), *filter(None, astuple(self))]


@dataclass(frozen=True)
class ColumnFinder:
    path: Path
    names: list[str]

    def matching(self, wanted: str) -> list[str]:
        exact = [name for name in self.names if name == wanted]
        return exact or [name for name in self.names if name_key(name) == name_key(wanted)]

    def find(self, wanted: str, option: str | None = None) -> str:
        found = self.matching(wanted)
        if len(found) > 1:
            raise InputError(f"{self.path}: {len(found)} columns are named {wanted!r}")
        if not found:
            advice = f" Name the one to use with {option}." if option else ""
            raise self.lacks(f"{wanted!r}.{advice}")
        return found[0]

    def optional(self, wanted: str) -> str | None:
        return self.find(wanted) if self.matching(wanted) else None

    def lacks(self, what: str) -> InputError:
        names = ", ".join(repr(name[:40]) for name in self.names if name) or "none"
        return InputError(f"{self.path}: there is no column {what} Its columns: {names}")
