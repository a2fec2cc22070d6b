"""Chinese text: how the Fudan benchmark compares it, and its commonest symbols."""

import string
from collections import defaultdict
from functools import cache
from itertools import islice

from opencc import OpenCC

# Word lists hold no punctuation, and signs do.
PUNCTUATION = string.punctuation + "、。〈〉《》「」『』【】〔〕·—…‘’“”°×℃¥￥"  # noqa: RUF001
FULL_WIDTH_OFFSET = ord("Ａ") - ord("A")  # noqa: RUF001

_simplifier = cache(lambda: OpenCC("t2s"))


def fold(text: str) -> str:
    """Half-width, lower-case, simplified and without spaces. Nothing else is dropped."""
    return "".join(map(_fold_character, text))


@cache
def _fold_character(char: str) -> str:
    """Without regard to its neighbours, so that a model can write whatever a label folds to."""
    if char.isspace():
        return ""
    if ord("!") <= ord(char) - FULL_WIDTH_OFFSET <= ord("~"):
        char = chr(ord(char) - FULL_WIDTH_OFFSET)
    if char.isascii():
        return char.lower()
    simpler = _simplifier().convert(char.lower())
    return char if simpler == char else fold(simpler)


def is_ideograph(char: str) -> bool:
    return "\u4e00" <= char <= "\u9fff"


@cache
def word_frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict  # slow to import, and folding never needs it

    return get_frequency_dict("zh")


@cache
def common_characters(count: int) -> str:
    """The `count` most frequent simplified characters, or all that are known."""
    frequencies: defaultdict[str, float] = defaultdict(float)
    for word, frequency in word_frequencies().items():
        for char in word:
            frequencies[char] += frequency
    ranked = sorted(filter(is_ideograph, frequencies), key=lambda c: (-frequencies[c], c))
    return "".join(islice((char for char in ranked if fold(char) == char), count))


def symbols(characters: int) -> str:
    """An alphabet: digits, Latin letters, punctuation and the commonest characters."""
    return string.digits + string.ascii_lowercase + PUNCTUATION + common_characters(characters)
