"""The words by which texts are aligned, and the choices that a reference may offer."""

import re
import unicodedata
from itertools import product
from typing import NamedTuple

from seqcal.readers.matching import fold

# Chinese and Japanese have no spaces, so each of their characters is a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
WORD = re.compile(rf"[{UNSPACED}][^\w\s]*|[^\s{UNSPACED}]+")
NEEDLESS_SPACE = re.compile(rf" (?=[{UNSPACED}])|(?<=[{UNSPACED}]) ")

Choice = list[list[str]]
"""The runs of words that are all right at one place."""


class Token(NamedTuple):
    """A word of a reference, and the number of its line or region."""

    text: str
    line: int


def split(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFC", text))


def join(words: list[str]) -> str:
    return NEEDLESS_SPACE.sub("", " ".join(words))


def keys(words: list[str], normalize: bool) -> list[str]:
    return [fold(word) or word for word in words] if normalize else words


def parse_choices(text: str) -> list[Choice]:
    """NIST's markup: `{ um / uh / @ }` is a choice, @ is nothing, and `(uh)` is optional."""
    # One entry for each open brace: its alternatives so far, each a list of choices.
    open_braces: list[list[list[Choice]]] = [[[]]]
    for word in re.findall(r"[{}]|[^\s{}]+", text):
        inside = len(open_braces) > 1
        if word == "{":
            open_braces.append([[]])
        elif word == "}":
            if not inside:
                raise ValueError("a '}' closes nothing")
            runs = [run for choices in open_braces.pop() for run in product(*choices)]
            open_braces[-1][-1].append([[w for words in run for w in words] for run in runs])
        elif word == "/" and inside:
            open_braces[-1].append([])
        elif optional := re.fullmatch(r"\((.+)\)", word):
            open_braces[-1][-1].append([split(optional[1]), []])
        elif word != "@":
            open_braces[-1][-1].append([split(word)])
    if len(open_braces) > 1:
        raise ValueError("a '{' is not closed")
    return open_braces[0][0]


def nearest_runs(choices: list[Choice], said: list[str], normalize: bool) -> list[list[str]]:
    """One run of each choice, changed one at a time while that brings the whole nearer `said`."""
    from rapidfuzz.distance import Indel

    target = keys(said, normalize)

    def distance(runs: list[list[str]]) -> int:
        return Indel.distance(target, keys([word for run in runs for word in run], normalize))

    runs = [choice[0] for choice in choices]
    trials = [(at, run) for at, choice in enumerate(choices) if len(choice) > 1 for run in choice]
    while trials:
        before = runs
        for at, run in trials:
            runs = min(runs, [*runs[:at], run, *runs[at + 1 :]], key=distance)
        if runs is before:
            break
    return runs
