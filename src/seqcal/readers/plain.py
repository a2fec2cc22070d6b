"""The plain predictions table: a confidence, and an outcome or the two texts that decide it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from seqcal.errors import InputError
from seqcal.readers.categories import encoded, joined, look_alikes
from seqcal.readers.columns import ColumnFinder, Columns
from seqcal.readers.judges import choose_judge
from seqcal.readers.predictions import Predictions
from seqcal.readers.table import Table
from seqcal.readers.values import as_confidences


def _read(
    path: Path, table: Table, columns: Columns, normalize: bool, categories: Sequence[str]
) -> Predictions:
    finder = ColumnFinder(path, table.names)
    confidence = finder.find(columns.confidence or "confidence", "--confidence")
    judge = choose_judge(finder, columns, normalize)
    kept = {asked: finder.find(asked) for asked in categories}

    scores, outcomes = [], []
    chunks: dict[str, list[pa.Array]] = {asked: [] for asked in kept}
    for batch in table.batches(list(dict.fromkeys([confidence, *judge.names, *kept.values()]))):
        if not len(batch[confidence].values):
            continue
        scores.append(as_confidences(batch[confidence]))
        outcomes.append(judge.outcomes(batch))
        for asked, name in kept.items():
            chunks[asked].append(encoded(batch[name]))
    if not scores:
        raise InputError(f"{path}: there are no rows below the header")
    whole = {asked: joined(parts) for asked, parts in chunks.items()}
    notes = [*table.notes, *judge.notes()]
    for asked, (names, _) in whole.items():
        if pair := look_alikes(names):
            notes.append(
                f"{path}, column {asked!r}: {pair[0]!r} and {pair[1]!r} "
                "are kept apart, though they look alike"
            )
    return Predictions(
        np.concatenate(scores), np.concatenate(outcomes), judge.description, whole, notes
    )
