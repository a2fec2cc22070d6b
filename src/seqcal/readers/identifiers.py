"""Finds the reference that an output names."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers

IMAGES = "jpe?g|png|bmp|gif|tiff?|webp|p[bgp]m|pdf"
ENDING = rf"(?i)\.(?:{IMAGES}|wav|flac|mp[34]|m4a|ogg|opus|sph|webm)$"
FIRST_FOLDER = r"^[^/]*/"
UNKNOWN = -1


def locate(outputs: pa.Array, references: pa.Array, source: Path) -> Integers:
    """Each output's place among the references, or UNKNOWN. Neither array repeats an id.

    Ids that differ may still name one file: one may lack the other's ending or outer folders.
    """
    places = index_among(outputs, references)
    unplaced = np.flatnonzero(places == UNKNOWN)
    free = np.flatnonzero(~np.isin(np.arange(len(references)), places, kind="table"))
    if not len(unplaced) or not len(free):
        return places
    names, known = _bare(outputs.take(unplaced)), _bare(references.take(free))
    pairs = np.unique(
        np.concatenate([_endings_among(names, known), _endings_among(known, names)[:, ::-1]]),
        axis=0,
    )
    pairs = np.column_stack([unplaced[pairs[:, 0]], free[pairs[:, 1]]])
    for side, (these, others) in enumerate([(outputs, references), (references, outputs)]):
        values, counts = np.unique(pairs[:, side], return_counts=True)
        if (counts > 1).any():
            shared = values[counts.argmax()]
            first, second = others.take(pairs[pairs[:, side] == shared, 1 - side][:2]).to_pylist()
            raise InputError(
                f"{source}: {these[shared].as_py()!r} could be {first!r} or {second!r}. "
                "Give the outputs and the references the same ids"
            )
    places[pairs[:, 0]] = pairs[:, 1]
    return places


def index_among(names: pa.Array, among: pa.Array) -> Integers:
    """The first place of each name, or UNKNOWN."""
    found = pc.index_in(names, among)
    pa.default_memory_pool().release_unused()  # the hash table, which is larger than the names
    return np.asarray(found.fill_null(UNKNOWN)).astype(np.int64)


def _bare(ids: pa.Array) -> pa.Array:
    paths = pc.replace_substring(pc.utf8_normalize(ids, "NFD"), "\\", "/")
    return pc.replace_substring_regex(paths, rf"^(?:\./)+|{ENDING}", "")


def _endings_among(paths: pa.Array, among: pa.Array) -> Integers:
    """Pairs of places, where the first path is the second inside the fewest further folders."""
    rows, pairs = np.arange(len(paths)), []
    while len(rows):
        found = index_among(paths, among)
        pairs.append(np.column_stack([rows, found])[found != UNKNOWN])
        deeper = (found == UNKNOWN) & np.asarray(pc.match_substring(paths, "/"))
        rows = rows[deeper]
        paths = pc.replace_substring_regex(
            paths.filter(deeper), FIRST_FOLDER, "", max_replacements=1
        )
    return np.concatenate(pairs)
