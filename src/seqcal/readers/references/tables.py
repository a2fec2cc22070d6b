"""References in a table: an id and a text, and perhaps a page, a box or a span of time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from seqcal.readers.columns import ColumnFinder, Columns
from seqcal.readers.references.regions import SCHEMA, category_columns
from seqcal.readers.table import Batch
from seqcal.readers.tables import open_table
from seqcal.readers.values import as_ids, as_labels, as_numbers, as_text

SIZED_BOX = ("left", "top", "width", "height")
EXTENTS = (SIZED_BOX, ("left", "top", "right", "bottom"), ("start", "end"))


def read_table(
    path: Path, columns: Columns, categories: Sequence[str], owner: str | None, notes: list[str]
) -> Iterator[pa.Table]:
    """`owner` is the one document that rows with no id column are about."""
    table = open_table(path, None, [*columns.expected, "text", "page", *SIZED_BOX])
    notes += table.notes
    finder = ColumnFinder(path, table.names)
    text = finder.optional(columns.reference or "reference")
    if not text:
        asked = columns.reference or ("text" if finder.optional("text") else "reference")
        text = finder.find(asked, "--reference")
    key = finder.optional(columns.id or "id") or finder.optional("id")
    if not key and not owner:
        key = finder.find(columns.id or "id", "--id")
    page = finder.optional("page") if key != finder.optional("page") else None
    sides = next((names for names in EXTENTS if all(map(finder.optional, names))), ())
    edges = [finder.find(side) for side in sides]
    kept = {asked: name for asked in categories if (name := finder.optional(asked))}

    wanted = filter(None, [text, key, page, *edges, *kept.values()])
    for batch in table.batches(list(dict.fromkeys(wanted))):
        texts = as_labels(batch[text])
        if not len(texts):
            continue
        found = {"id": as_ids(batch[key]) if key else pa.repeat(owner, len(texts)), "text": texts}
        if page:
            pages = as_text(batch[page])
            found["part"] = pc.if_else(pc.equal(pages, ""), None, pages)
        if edges:
            found["extent"] = _extents(batch, edges, sized=sides == SIZED_BOX)
        for asked, name in kept.items():
            found[category_columns(asked)[0]] = as_text(batch[name])
        yield pa.table(found)


def _extents(batch: Batch, edges: list[str], *, sized: bool) -> pa.Array:
    values = np.column_stack([as_numbers(batch[name]) for name in edges])
    low, high = np.hsplit(values, 2)
    if sized:
        high += low
    batch[edges[-1]].refuse((high < low).any(axis=1), "the region ends before it starts")
    return pa.array(values.tolist(), SCHEMA.field("extent").type)
