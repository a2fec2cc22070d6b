"""The rows that `seqcal apply` writes: the user's own, with a confidence and a decision added."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from seqcal.calibrators.calibration import Applied
from seqcal.errors import InputError
from seqcal.readers.predictions import Predictions
from seqcal.readers.table import name_key


def scored_rows(
    source: Path, predictions: Predictions, applied: Applied, prefix: str
) -> Iterator[pa.RecordBatch]:
    done = 0
    for batch in filter(len, predictions.rows()) if len(predictions) else predictions.rows():
        run = slice(done, done := done + len(batch))
        if done > len(predictions):
            break
        added = {
            f"{prefix}calibrated_confidence": pa.array(applied.confidence[run]),
            f"{prefix}decision": pc.if_else(applied.accepted[run], "accept", "review"),
        }
        for name, values in added.items():
            if name_key(name) in map(name_key, batch.schema.names):
                raise InputError(
                    f"{source}: it has a column {name!r} already. Give the new ones a --prefix"
                )
            batch = batch.append_column(name, values)
        yield batch
    if done != len(predictions):
        raise InputError(f"{source}: it changed while it was being read")
