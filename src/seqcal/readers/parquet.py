"""Parquet files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from seqcal.errors import InputError
from seqcal.readers.table import BATCH_ROWS, Batch, Cells


class ParquetTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        with self._opened() as file:
            self.names: list[str] = file.schema_arrow.names

    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        done = 0
        with self._opened() as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=names):
                batch.validate(full=True)
                rows = done + 1 + np.arange(len(batch))
                yield {name: Cells(self.path, name, batch[name], rows) for name in names}
                done += len(batch)

    def rows(self) -> Iterator[pa.RecordBatch]:
        with self._opened() as file:
            yield from file.iter_batches(BATCH_ROWS)

    @contextmanager
    def _opened(self) -> Iterator[pq.ParquetFile]:
        with self.path.open("rb") as stream:
            try:
                yield pq.ParquetFile(stream)
            except (pa.ArrowException, OSError) as error:
                raise InputError(f"{self.path}: not readable as Parquet: {error}") from None
