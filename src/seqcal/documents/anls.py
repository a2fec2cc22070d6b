"""Normalised Levenshtein similarity of an answer to its references, whose average is ANLS."""

import unicodedata
from collections.abc import Sequence
from math import fsum
from reprlib import repr as brief

import numpy as np
from rapidfuzz.distance import Levenshtein

from seqcal.errors import InputError

Texts = str | Sequence[str]
CUT = 0.5
"""A lower similarity means another answer and not a misreading, so it counts as 0."""


def anls(prediction: Texts, references: Texts, *, as_list: bool = False) -> float:
    """The similarity of the first prediction to the best reference. No text means no answer.

    With `as_list`, the references are all wanted, in any order: each is paired with at most one
    prediction, and the best total is divided by the length of the longer list.
    """
    given, wanted = ([_plain(t) for t in listed(each) or [""]] for each in (prediction, references))
    if not as_list:
        return max(_similarity(given[0], each) for each in wanted)
    from scipy.optimize import linear_sum_assignment  # slow to import

    table = [[_similarity(text, each) for each in wanted] for text in given]
    pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return fsum(table[row][column] for row, column in pairs) / max(len(given), len(wanted))


def listed(texts: Texts) -> list[str]:
    found = list(texts) if isinstance(texts, list | tuple | np.ndarray) else [texts]
    if not all(isinstance(each, str) for each in found):
        raise InputError(f"{brief(texts)} is neither a text nor a list of texts")
    return [str(each) for each in found]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.lower()).split())


def _similarity(first: str, second: str) -> float:
    # The length is that of the texts as compared, or padding would pass for agreement.
    longest = max(len(first), len(second), 1)
    similarity = (longest - Levenshtein.distance(first, second)) / longest
    return similarity if similarity >= CUT else 0.0
