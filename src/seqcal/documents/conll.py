"""A tagger's output in CoNLL's columns: a word a line, and an empty line after each sequence."""

import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from seqcal.documents.entities import entities_from_tags
from seqcal.documents.requests import as_requested, required_references
from seqcal.documents.tags import parsed
from seqcal.errors import InputError, placed
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request
from seqcal.readers.text_files import numbered_lines, probability

DOCUMENT_START = "-DOCSTART-"


class Line(NamedTuple):
    place: str
    word: str
    tag: str
    confidence: float


def read_conll(request: Request) -> Predictions:
    request.refuse("unit", "scale", "normalize", *vars(request.columns))
    predicted = list(_sequences(request.path, scored=True))
    references = None
    if request.labelled:
        wanted = list(_sequences(required_references(request), scored=False))
        _check_same_words(request, predicted, wanted)
        references = [[line.tag for line in lines] for lines in wanted]
    with placed(request.path):
        found = entities_from_tags(
            [[line.tag for line in lines] for lines in predicted],
            [[line.confidence for line in lines] for lines in predicted],
            [[line.word for line in lines] for lines in predicted],
            references,
            score=request.score,
        )
    return as_requested(found, request)


def _sequences(path: Path, *, scored: bool) -> Iterator[list[Line]]:
    lines: list[Line] = []
    previous = 0
    for number, text in numbered_lines(path):
        if not text.strip():  # only a byte order mark, where files were joined
            continue
        if (number > previous + 1 or text.startswith(DOCUMENT_START)) and lines:
            yield lines
            lines = []
        previous, place = number, f"{path}, line {number}"
        cells = [cell.strip() for cell in text.split("\t" if "\t" in text.strip() else " ")]
        word, *cells = filter(None, cells)
        if word == DOCUMENT_START:
            continue
        if len(cells) < 1 + scored:
            columns = "a word, its tag and a confidence" if scored else "a word and its tag"
            raise InputError(f"{place}: it must hold {columns}, parted by tabs or spaces")
        confidence = probability(cells.pop(), place) if scored else 1.0
        with placed(place):
            parsed(cells[-1])
        lines.append(Line(place, unicodedata.normalize("NFC", word), cells[-1], confidence))
    if lines:
        yield lines
    elif not previous:
        raise InputError(f"{path}: the file is empty")


def _check_same_words(request: Request, ours: list[list[Line]], theirs: list[list[Line]]) -> None:
    """Words have no ids, so only their order can pair them."""
    rule = "The two files must hold the same words and empty lines, in the same order"
    for one, other in zip_longest(ours, theirs):
        for first, second in zip_longest(one or [], other or []):
            if first and second and first.word != second.word:
                raise InputError(
                    f"{first.place} has {first.word!r}, and {second.place} {second.word!r}. {rule}"
                )
            if not (first and second):
                line, lacking = (first, request.references) if first else (second, request.path)
                raise InputError(f"{line.place}: {line.word!r} has no match in {lacking}. {rule}")
