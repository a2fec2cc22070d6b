"""Columns that sort items into kinds, held as one small number an item."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from seqcal.readers.matching import fold
from seqcal.readers.predictions import Categories
from seqcal.readers.table import Cells
from seqcal.readers.values import as_text


def encoded(cells: Cells) -> pa.DictionaryArray:
    return pc.utf8_normalize(as_text(cells).fill_null(""), "NFD").dictionary_encode()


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
