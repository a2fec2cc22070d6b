"""Whether a prediction is its reference."""

import unicodedata
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from seqcal.text import Alphabet

ENGLISH = Alphabet()


def matches(predictions: pa.Array, references: pa.Array, *, normalize: bool) -> NDArray[np.bool_]:
    same = np.array(pc.equal(predictions, references))
    differing = np.flatnonzero(~same)
    # An accent may be stored in its letter or after it, and is the same text either way.
    pair = [pc.utf8_normalize(texts.take(differing), "NFD") for texts in (predictions, references)]
    if normalize:
        same[differing] = list(map(_same_when_folded, *(texts.to_pylist() for texts in pair)))
    else:
        same[differing] = np.asarray(pc.equal(*pair))
    return same


def _same_when_folded(prediction: str, reference: str) -> bool:
    # A reference of punctuation alone folds to nothing, as an empty prediction does.
    folded = fold(reference)
    return fold(prediction) == folded if folded else prediction == reference


def fold(text: str) -> str:
    """The text without case, accents, spaces and punctuation."""
    return "".join(map(_fold_character, unicodedata.normalize("NFKC", text)))


@cache
def _fold_character(char: str) -> str:
    """The pipeline's rule for English, but other scripts are kept: erased, all would match."""
    is_writing = unicodedata.category(char)[0] in "LMN"
    return ENGLISH.normalize(char) or (char.casefold() if is_writing else "")
