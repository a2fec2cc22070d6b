"""Cuts a document into items: its words, its lines, or itself whole."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal

from seqcal.errors import InputError, nearest
from seqcal.readers.recognisers.documents import Document, Piece, Recogniser
from seqcal.readers.request import Request
from seqcal.readers.tokens import split

Unit = Literal["word", "line", "whole"]
UNITS: dict[str, Unit] = {
    "word": "word",
    "line": "line",
    "segment": "line",
    "whole": "whole",
    "page": "whole",
    "recording": "whole",
    "utterance": "whole",
}
JOINS: dict[str, Callable[[list[float]], float]] = {
    "product": math.prod,
    "minimum": min,
    "mean": fmean,
    "geometric_mean": lambda scores: math.prod(score ** (1 / len(scores)) for score in scores),
}


def has_word_scores(documents: list[Document]) -> bool:
    lines = [line for each in documents for line in each.lines]
    return any(line.words for line in lines) and all(line.words for line in lines if line.text)


def choose_unit(request: Request, recogniser: Recogniser, documents: list[Document]) -> Unit:
    """The finest that the files have scores for, unless the user says."""
    has_words = has_word_scores(documents)
    asked = request.unit or ("word" if has_words else "line" if recogniser.line else "whole")
    if asked not in UNITS:
        raise InputError(f"unknown unit {asked!r}; {nearest(asked, UNITS)}")
    if request.score and request.score not in JOINS:
        raise InputError(f"unknown score {request.score!r}; {nearest(request.score, JOINS)}")
    unit = UNITS[asked]
    if unit == "word" and not has_words:
        raise InputError(f"{request.path}: not all words have scores. Use --unit line or whole")
    if unit == "line" and not recogniser.line:
        raise InputError(f"{request.path}: this format has no lines. Use --unit word or whole")
    if request.score and (unit == "word" or (unit == "line" and not has_words)):
        raise InputError(
            f"{request.path}: --score joins an item's parts, and a {unit} here has none"
        )
    return unit


def scored_lines(document: Document) -> list[Piece]:
    """An empty text is a prediction where it is the whole answer, and else a gap between lines."""
    lines = [line for line in document.lines if line.confidence is not None or line.words]
    return [line for line in lines if line.text] or lines[:1]


def items_of(lines: Sequence[Piece], unit: Unit, score: str | None) -> list[Piece]:
    if unit == "word":
        return [word for line in lines for word in line.words]
    # A lone line's own score would be on another scale than the joined words of several.
    if unit == "whole" and (len(lines) > 1 or any(line.words for line in lines)):
        parts = [part for line in lines for part in line.words or [line]]
        lines = [replace(Piece.of(lines), words=parts, features=_mean_features(lines))]
    return [
        line
        if not line.words or (line.confidence is not None and not score)
        else replace(line, confidence=JOINS[score or "product"](_scores(line.words)))
        for line in lines
    ]


def features_of(item: Piece) -> dict[str, float]:
    """What the learned calibrator may be given."""
    found = {
        "characters": len(item.text),
        "words": len(split(item.text)),
        "minimum": min(_scores(item.words or [item])),
        **item.features,
    }
    match item.extent:
        case (start, end):
            found["duration"] = end - start
        case (left, top, right, bottom):
            found |= {"width": right - left, "height": bottom - top}
    return found


def _scores(pieces: Sequence[Piece]) -> list[float]:
    return [piece.confidence for piece in pieces if piece.confidence is not None]


def _mean_features(lines: Sequence[Piece]) -> dict[str, float]:
    shared = [name for name in lines[0].features if all(name in line.features for line in lines)]
    return {name: fmean(line.features[name] for line in lines) for name in shared}
