"""Columns that sort items into kinds, held as one small number an item."""

import unicodedata
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from seqcal.metrics.samples import Integers
from seqcal.readers.matching import fold

# Resampling fewer groups than this gives no usable interval.
FEWEST_GROUPS = 10


class Categories(NamedTuple):
    """A column of few distinct values. Item i has `names[codes[i]]`."""

    names: list[str]
    codes: NDArray[np.int32]

    @staticmethod
    def of(values: ArrayLike) -> "Categories":
        names, codes = np.unique(np.asarray(values).astype(str), return_inverse=True)
        return Categories(names.tolist(), codes.astype(np.int32))

    def chosen(self, rows: NDArray[np.bool_]) -> "Categories":
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.names)) > 0
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        return Categories(list(compress(self.names, used)), renumbered[codes])

    def ranks(self) -> NDArray[np.int32]:
        """Codes that follow the order of the names, and so not the order of the rows."""
        order = sorted(range(len(self.names)), key=self.names.__getitem__)
        return np.argsort(order).astype(np.int32)[self.codes]

    def members(self) -> dict[str, Integers]:
        """The rows of each value, in order of name."""
        ends = np.cumsum(np.bincount(self.codes, minlength=len(self.names)))
        runs = np.split(np.argsort(self.codes, kind="stable"), ends)[:-1]
        rows = dict(zip(self.names, runs, strict=True))
        return {name: rows[name] for name in sorted(rows) if len(rows[name])}


def encoded(texts: pa.Array) -> pa.DictionaryArray:
    return pc.utf8_normalize(texts.fill_null(""), "NFD").dictionary_encode()


def joined(chunks: list[pa.DictionaryArray]) -> Categories:
    column = pa.chunked_array(chunks).unify_dictionaries().combine_chunks()
    names = [unicodedata.normalize("NFC", name) for name in column.dictionary.to_pylist()]
    return Categories(names, np.asarray(column.indices))


def look_alikes(names: list[str]) -> tuple[str, str] | None:
    """Two names that may be one, typed in two ways. In numbers a sign or a point matters."""
    seen: dict[str, str] = {}
    for name in names:
        if any(map(str.isalpha, name)) and (other := seen.setdefault(fold(name), name)) != name:
            return other, name
    return None
