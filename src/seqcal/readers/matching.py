"""Whether a prediction is its reference, and how far from it."""

import unicodedata
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from seqcal.text import Alphabet

ENGLISH = Alphabet()
NO_BREAK_SPACE = "[\u00a0\u202f]"


def comparison(prediction: str, reference: str, normalize: bool) -> str:
    """The rule in words."""
    exceptions = " but for case, accents, spaces and punctuation" if normalize else ""
    return f"{prediction} equals {reference}{exceptions}"


def matches(predictions: pa.Array, references: pa.Array, *, normalize: bool) -> NDArray[np.bool_]:
    same = np.array(pc.equal(predictions, references))
    differing = np.flatnonzero(~same)
    pair = _compared(predictions.take(differing), references.take(differing), normalize)
    same[differing] = np.asarray(pc.equal(*pair))
    return same


def edit_distances(
    predictions: pa.Array, references: pa.Array, *, normalize: bool
) -> NDArray[np.int32]:
    """In characters, and 0 exactly where the two match."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cpdist

    distances = np.zeros(len(predictions), dtype=np.int32)
    differing = np.flatnonzero(~np.asarray(pc.equal(predictions, references)))
    pair = _compared(predictions.take(differing), references.take(differing), normalize)
    composed = ([unicodedata.normalize("NFC", text) for text in each.to_pylist()] for each in pair)
    distances[differing] = cpdist(*composed, scorer=Levenshtein.distance, dtype=np.int32)
    return distances


def _compared(predictions: pa.Array, references: pa.Array, normalize: bool) -> list[pa.Array]:
    # An accent may be stored in its letter or after it, and is the same text either way.
    pair = [pc.utf8_normalize(texts, "NFD") for texts in (predictions, references)]
    pair = [pc.replace_substring_regex(texts, NO_BREAK_SPACE, " ") for texts in pair]
    if not normalize:
        return pair
    folded = [pa.array(map(fold, texts.to_pylist()), pa.string()) for texts in pair]
    # A reference of punctuation alone folds to nothing, as an empty prediction does.
    exact = pc.equal(folded[1], "")
    return [pc.if_else(exact, *forms) for forms in zip(pair, folded, strict=True)]


def fold(text: str) -> str:
    """The text without case, accents, spaces, punctuation and traditional Chinese forms."""
    return "".join(map(_fold_character, unicodedata.normalize("NFKC", text)))


def _is_ideograph(char: str) -> bool:
    return unicodedata.name(char, "").startswith("CJK UNIFIED")


@cache
def _fold_character(char: str) -> str:
    """The pipeline's rules, but other scripts are kept: erased, all would match."""
    if _is_ideograph(char):
        from seqcal import chinese  # loads a converter that other scripts don't need

        return chinese.fold(char)
    is_writing = unicodedata.category(char)[0] in "LMN"
    return ENGLISH.normalize(char) or (char.casefold() if is_writing else "")
