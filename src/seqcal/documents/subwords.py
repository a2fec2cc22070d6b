"""A word's logits, from those of its subwords."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from seqcal.documents.logits import check_logits
from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers, check_choice
from seqcal.scores.arrays import as_array, as_integers

POOLS: dict[str, Callable[[Floats], Floats]] = {
    "first": lambda rows: rows[0],
    "average": lambda rows: rows.mean(0),
    "max": lambda rows: rows.max(0),
}


class WordLogits(NamedTuple):
    words: Integers
    """In order. A word that was cut off, or that the tokenizer drops, is not among them."""
    logits: Floats
    """[words, classes], for `scores.ClassLogits`."""


def word_logits(logits: Any, word_ids: Any, subwords: str = "first") -> WordLogits:
    """`logits` is [tokens, classes] or [windows, tokens, classes], for one sequence.

    `word_ids` has each token's word, and None or a negative number for a special token.
    `subwords` takes the logits of a word's `first` token, or each class's `average` or `max`.
    A word in several windows is read from the one where it is furthest from an edge.
    """
    check_choice("subwords", subwords, POOLS)
    values, given = as_array("logits", logits), as_integers("word_ids", _numbered(word_ids))
    if values.ndim == 3 and given.ndim == 1:  # a batch of one
        given = given[None]
    if values.ndim not in (2, 3) or values.shape[:-1] != given.shape:
        raise InputError(
            f"logits has shape {values.shape} and word_ids {given.shape}; they must be "
            "[tokens, classes] and [tokens], or have the same number of windows before that"
        )
    check_logits("logits", values[given >= 0])
    windows = (values[None], given[None]) if values.ndim == 2 else (values, given)
    best: dict[int, tuple[tuple[int, int], Floats]] = {}
    for rows, ids in zip(*windows, strict=True):
        tokens = defaultdict(list)
        for token, word in enumerate(ids.tolist()):
            if word >= 0:
                tokens[word].append(token)
        used = np.flatnonzero(ids >= 0)
        for word, own in tokens.items():
            # A window's edge may cut through a word, so having more of it comes first.
            merit = len(own), int(min(own[0] - used[0], used[-1] - own[-1]))
            if word not in best or merit > best[word][0]:
                best[word] = merit, rows[own]
    words = sorted(best)
    pooled = [POOLS[subwords](best[word][1].astype(np.float64)) for word in words]
    return WordLogits(np.array(words, np.int64), np.reshape(pooled, (-1, values.shape[-1])))


def _numbered(ids: Any) -> Any:
    if isinstance(ids, list | tuple):
        return [_numbered(each) for each in ids]
    return -1 if ids is None else ids
