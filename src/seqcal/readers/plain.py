"""The plain predictions table: a confidence, and an outcome or the two texts that decide it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from seqcal.errors import InputError
from seqcal.readers.categories import encoded, joined, look_alikes
from seqcal.readers.columns import ColumnFinder
from seqcal.readers.judges import choose_judge
from seqcal.readers.matching import edit_distances
from seqcal.readers.predictions import Predictions, as_texts
from seqcal.readers.references.rows import judged_by_ids
from seqcal.readers.request import Request
from seqcal.readers.table import Batch, Cells, Table
from seqcal.readers.tables import open_table
from seqcal.readers.values import (
    as_confidences,
    as_ids,
    as_labels,
    as_numbers,
    as_text,
    scale_doubts,
)

TEXT_ROLES = {"ids": "id", "texts": "prediction", "references": "reference"}


class Harvest:
    """One pass over a table. Each `take` gives a list, which `run` fills a batch at a time."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._columns: list[str] = []
        self._takers: list[tuple[Callable[[Batch], Any], list[Any]]] = []

    def take(self, columns: list[str], taker: Callable[[Batch], Any]) -> list[Any]:
        self._columns += columns
        self._takers.append((taker, []))
        return self._takers[-1][1]

    def take_column(self, column: str, convert: Callable[[Cells], Any]) -> list[Any]:
        return self.take([column], lambda batch: convert(batch[column]))

    def run(self) -> None:
        for batch in self._table.batches(list(dict.fromkeys(self._columns))):
            if len(batch[self._columns[0]].values):
                for taker, runs in self._takers:
                    runs.append(taker(batch))


def read_plain(request: Request, file_format: str) -> Predictions:
    request.refuse("score", "unit")
    table = open_table(request.path, file_format, request.columns.expected)
    finder, harvest = ColumnFinder(request.path, table.names), Harvest(table)
    scores = harvest.take_column(
        finder.find(request.columns.confidence or "confidence", "--confidence"),
        partial(as_confidences, scale=request.scale),
    )
    features = {
        name: harvest.take_column(finder.find(name), as_numbers) for name in request.features
    }
    apart = request.labelled and request.references is not None
    kinds = {
        name: harvest.take_column(finder.find(name), lambda cells: encoded(as_text(cells)))
        for name in request.categories
        if not apart or finder.optional(name)
    }
    judge, columns = None, {}
    if apart:
        key = finder.optional(request.columns.id or "id") or finder.optional("id")
        ids = harvest.take_column(key or finder.find(request.columns.id or "id", "--id"), as_ids)
        prediction = finder.find(request.columns.prediction or "prediction", "--prediction")
        texts = harvest.take_column(prediction, as_labels)
    else:
        judge = choose_judge(finder, request) if request.labelled else None
        columns = _take_texts(request, finder, harvest)
        if judge:
            columns["correct"] = harvest.take(judge.names, judge.outcomes)

    harvest.run()
    if not scores:
        raise InputError(f"{request.path}: there are no rows below the header")
    found = Predictions(
        _whole(scores),
        categories={name: joined(runs) for name, runs in kinds.items()},
        notes=table.notes,
        features={name: _whole(runs) for name, runs in features.items()},
        source_rows=table.rows,
        **{name: _whole(runs) for name, runs in columns.items()},
    )
    if judge:
        found.judged_by = judge.description
        found.notes += judge.notes()
    if apart:
        found = judged_by_ids(request, found, pa.chunked_array(ids), pa.chunked_array(texts))
    found.notes += _doubts(request, found)
    return found


def _take_texts(request: Request, finder: ColumnFinder, harvest: Harvest) -> dict[str, list[Any]]:
    """Whichever of the ids, texts and references are wanted and there, and their distances."""
    if not request.keep_texts and not request.distances:
        return {}
    names = {}
    for key, role in TEXT_ROLES.items():
        asked = getattr(request.columns, role)
        if request.labelled or key != "references":
            names[key] = finder.find(asked, f"--{role}") if asked else finder.optional(role)
    taken = {
        key: harvest.take_column(name, lambda cells: as_texts(as_text(cells).fill_null("")))
        for key, name in names.items()
        if name and request.keep_texts
    }
    prediction, reference = names["texts"], names.get("references")
    if request.distances and prediction and reference:
        measure = partial(edit_distances, normalize=request.normalize)
        taken["distances"] = harvest.take(
            [prediction, reference],
            lambda batch: measure(as_labels(batch[prediction]), as_labels(batch[reference])),
        )
    return taken


def _whole(runs: list[Any]) -> Any:
    """The runs as one array. They are let go, so that only one column is ever held twice."""
    column = np.concatenate(runs)
    runs.clear()
    return column


def _doubts(request: Request, found: Predictions) -> list[str]:
    notes = [f"{request.path}: {doubt}" for doubt in scale_doubts(found.confidence, request.scale)]
    for asked, (names, _) in found.categories.items():
        if pair := look_alikes(names):
            notes.append(
                f"{request.path}, column {asked!r}: {pair[0]!r} and {pair[1]!r} "
                "are kept apart, though they look alike"
            )
    return notes
