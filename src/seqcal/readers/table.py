"""What all file formats offer: named columns, a batch of rows at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers

BATCH_ROWS = 65_536
BLOCK_BYTES = 1 << 22
# The names of the columns are looked for in this many rows.
OPENING_ROWS = 50


@dataclass(frozen=True)
class Cells:
    """A run of one column. `positions` holds each cell's row or line, as the user counts them."""

    path: Path
    name: str
    values: pa.Array
    positions: Integers
    unit: str = "row"

    def place(self, index: int) -> str:
        return f"{self.path}, {self.unit} {self.positions[index]}, column {self.name!r}"

    def fault(self, index: int, cause: str) -> InputError:
        return InputError(f"{self.place(index)}: {cause}")

    def refuse(self, faulty: ArrayLike, cause: str) -> None:
        if (flags := np.asarray(faulty)).any():
            raise self.fault(int(flags.argmax()), cause)


Batch = dict[str, Cells]


class Table(Protocol):
    names: list[str]
    notes: list[str]

    def batches(self, names: Sequence[str]) -> Iterator[Batch]: ...

    def rows(self) -> Iterator[pa.RecordBatch]:
        """Every column of the rows that `batches` gives, with one schema throughout."""


def name_key(name: str) -> str:
    """What two spellings of a column's name share."""
    return name.strip().casefold()


def blocks_of_lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            yield block + file.readline()
