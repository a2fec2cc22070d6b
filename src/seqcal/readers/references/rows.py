"""Judges each row of a table, or each sequence of logits, by the reference that its id names."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers
from seqcal.readers.categories import Categories, encoded, joined
from seqcal.readers.identifiers import UNKNOWN, index_among, locate
from seqcal.readers.matching import comparison, edit_distances, matches
from seqcal.readers.predictions import Predictions, as_texts
from seqcal.readers.references.loading import References, load_references
from seqcal.readers.references.regions import Region, category_columns
from seqcal.readers.request import Request
from seqcal.readers.table import BATCH_ROWS
from seqcal.readers.tokens import join, nearest_runs, parse_choices, split
from seqcal.readers.wording import unanswered, unreferenced


def judged_by_ids(
    request: Request, unlabelled: Predictions, ids: pa.ChunkedArray, texts: pa.ChunkedArray
) -> Predictions:
    """Those of the items that have a reference, and their outcomes."""
    if request.columns.correct:
        raise InputError("--correct takes the outcomes as given, so it can't go with --references")
    found, table, missed, notes = _match(request, ids, texts)
    evidence: Any = unlabelled.evidence
    categories = {name: each.chosen(found) for name, each in unlabelled.categories.items()}
    for name in request.categories:
        if name not in categories:
            categories[name] = _category(name, table, request)
    columns = pa.table({"ids": ids, "texts": texts}).filter(found)
    columns = columns.append_column("references", table["text"])

    def compared(rule: Callable[..., Any]) -> Any:
        pairs = ((run["texts"], run["references"]) for run in columns.to_batches(BATCH_ROWS))
        return np.concatenate([rule(*pair, normalize=request.normalize) for pair in pairs])

    kept: dict[str, Any] = {
        name: as_texts(columns[name]) for name in columns.column_names if request.keep_texts
    }
    return Predictions(
        unlabelled.confidence[found],
        compared(matches),
        comparison("the prediction", "its reference", request.normalize),
        categories,
        [*unlabelled.notes, *notes],
        evidence=evidence if found.all() else evidence[np.flatnonzero(found)],
        distances=compared(edit_distances) if request.distances else None,
        missed=missed,
        source_rows=unlabelled.rows if found.all() else None,
        **kept,
    )


def _category(name: str, table: pa.Table, request: Request) -> Categories:
    for column in category_columns(name):
        if column in table.column_names and table[column].null_count < len(table):
            return joined([encoded(chunk) for chunk in table[column].chunks])
    raise InputError(f"{request.path}: there is no column {name!r}, here or in the references")


class Matched(NamedTuple):
    """`table` has the reference of each row for which `found` is true."""

    found: NDArray[np.bool_]
    table: pa.Table
    missed: int
    notes: list[str]


def _match(request: Request, ids: pa.ChunkedArray, texts: pa.ChunkedArray) -> Matched:
    references = load_references(request, cache(ids.unique), [request.path])
    table, places = _placed(references, ids)
    known = table["id"]
    found = places != UNKNOWN
    if not found.any():
        raise references.unmatched(ids[0].as_py())

    notes = list(references.notes)
    if not found.all():
        lone = unreferenced(len(found) - int(found.sum()), "row", ids[int(found.argmin())].as_py())
        notes.append(f"{request.path}: {lone}")
    used = np.bincount(places[found], minlength=len(known)) > 0
    if missed := int(np.count_nonzero(~used)):
        notes.append(
            f"{references.path}: {unanswered(missed, 'reference')}, "
            f"such as {known[int(used.argmin())].as_py()!r}. No figure counts those"
        )
    table = table.drop_columns(["id", "part", "extent"]).take(places[found])
    if pc.any(table["marked"]).as_py():
        chosen = _nearest_texts(table, texts.filter(found), request.normalize)
        table = table.drop_columns("text").append_column("text", chosen)
    return Matched(found, table, missed, notes)


def _placed(references: References, ids: pa.ChunkedArray) -> tuple[pa.Table, Integers]:
    """One reference for each id, and each output's place among them, or UNKNOWN."""
    table = references.table
    # The references also look for themselves, so that one hash table shows any repeats too.
    sought = pa.chunked_array(table["id"].chunks + ids.chunks)
    firsts, places = np.split(index_among(sought, table["id"]), [len(table)])
    if table["extent"].null_count < len(table) or (firsts != np.arange(len(table))).any():
        table = _one_for_each_id(references)
        places = index_among(ids, table["id"])
    if (lone := places == UNKNOWN).any():
        names = ids.filter(lone).dictionary_encode().combine_chunks()
        free = np.flatnonzero(~np.isin(np.arange(len(table)), places, kind="table"))
        alike = locate(names.dictionary, table["id"].take(free), references.path)
        places[lone] = np.append(free, UNKNOWN)[alike][np.asarray(names.indices)]
    return table, places


def _one_for_each_id(references: References) -> pa.Table:
    """A row holds a whole text, so regions in time are joined."""
    table = references.table
    rows = defaultdict(list)
    for row in table.to_pylist():
        if not Region(row["id"], row["text"], extent=row["extent"]).ignored:
            rows[row["id"]].append(row)
    for name, parts in rows.items():
        if all(part["extent"] and len(part["extent"]) == 2 for part in parts):
            parts.sort(key=lambda part: (part["extent"], part["text"]))
            parts[0]["text"] = " ".join(part["text"] for part in parts).strip()
        elif len({part["text"] for part in parts}) > 1:
            raise references.repeated(name)
    return pa.Table.from_pylist([parts[0] for parts in rows.values()], table.schema)


def _nearest_texts(table: pa.Table, texts: pa.ChunkedArray, normalize: bool) -> pa.Array:
    def nearest(reference: str, marked: bool, text: str) -> str:
        if not marked:
            return reference
        runs = nearest_runs(parse_choices(reference), split(text), normalize)
        return join([word for run in runs for word in run])

    columns = (column.to_pylist() for column in (table["text"], table["marked"], texts))
    return pa.array(map(nearest, *columns), pa.string())
