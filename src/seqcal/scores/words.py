"""From tokens to text, and from the tokens' confidences to those of its words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from seqcal.metrics.samples import Floats

Decode = Callable[[list[int]], str]
Spelling = Sequence[str] | Decode
"""Each class's text, or a function such as a tokenizer's `decode`."""


class Word(NamedTuple):
    text: str
    confidence: float


def spell(alphabet: Spelling, tokens: list[int]) -> str:
    return alphabet(tokens) if callable(alphabet) else "".join(alphabet[each] for each in tokens)


def scored_words(alphabet: Spelling, tokens: list[int], log_probabilities: Floats) -> list[Word]:
    """One for each of `text.split()`. A value beyond the last token is that of ending there.

    A token counts for each word that it writes part of. Whitespace and the end count for the word
    before, since they say that it is complete.
    """
    text = spell(alphabet, tokens)
    words = list(re.finditer(r"\S+", text))
    if not words:
        return []
    starts, stops = [word.start() for word in words], [word.end() for word in words]
    totals = np.zeros(len(words))
    spans = [*_spans(alphabet, tokens, text), (len(text), len(text))]
    for (start, stop), value in zip(spans, log_probabilities, strict=False):
        last = max(bisect_left(starts, stop) - 1, 0)
        totals[min(bisect_right(stops, start), last) : last + 1] += value
    return [Word(word[0], each) for word, each in zip(words, np.exp(totals).tolist(), strict=True)]


def _spans(alphabet: Spelling, tokens: list[int], text: str) -> list[tuple[int, int]]:
    """The part of the text that each token writes."""
    if callable(alphabet):
        # A token may hold part of a character, which shows as a placeholder until it is complete.
        so_far = [alphabet(tokens[: count + 1]) for count in range(len(tokens))]
        settled = [_agreeing(each, text) for each in so_far]
        stops = [min(len(each), done + 1) for each, done in zip(so_far, settled, strict=True)]
    else:
        settled = stops = list(accumulate(len(alphabet[each]) for each in tokens))
    return list(zip([0, *settled], stops, strict=False))


def _agreeing(start: str, text: str) -> int:
    """How many characters the two have in common before they first differ."""
    while not text.startswith(start):
        start = start[:-1]
    return len(start)
