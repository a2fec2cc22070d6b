"""Whisper's JSON: segments, with their words where those were timed."""

import math
from collections.abc import Iterator
from typing import Any

from seqcal.errors import InputError
from seqcal.readers.recognisers.documents import Document, Piece, Recogniser, Source
from seqcal.readers.references.regions import Extent
from seqcal.readers.text_files import member, number, parse_json, probability, read_text
from seqcal.readers.values import ROUNDING

FEATURES = ("avg_logprob", "no_speech_prob", "compression_ratio", "temperature")


def read(source: Source) -> Iterator[Document]:
    result = parse_json(read_text(source.path), source.path)
    segments = member(result, "segments", list, source.path)
    lines = [_segment(each, f"{source.path}, segment {at}") for at, each in enumerate(segments, 1)]
    yield Document(source.name, lines)


def _segment(segment: Any, place: str) -> Piece:
    text = member(segment, "text", str, place).strip()
    features = {
        name: number(segment[name], f"{place}, {name!r}")
        for name in FEATURES
        if segment.get(name) is not None
    }
    # All segments of a 30-second window share its score, and its `seek`.
    window = str(segment.get("seek", features.get("avg_logprob")))
    words = []
    timed = member(segment, "words", list, place) if segment.get("words") else []
    for at, word in enumerate(timed, 1):
        where = f"{place}, word {at}"
        if said := member(word, "word", str, where).strip():
            confidence = probability(word.get("probability"), f"{where}, 'probability'")
            words.append(Piece(said, confidence, _span(word, where), (), window, features))
    logarithm = features.get("avg_logprob")
    if logarithm is None and text and not words:
        raise InputError(f"{place}: there is no 'avg_logprob'. A missing score is not taken as 0")
    if logarithm is not None and logarithm > ROUNDING:
        raise InputError(f"{place}: 'avg_logprob' is {logarithm}, not a probability's logarithm")
    score = None if logarithm is None else math.exp(min(logarithm, 0))
    return Piece(text, score, _span(segment, place), words, window, features)


def _span(timed: dict[str, Any], place: str) -> Extent:
    return tuple(number(timed.get(end), f"{place}, {end!r}") for end in ("start", "end"))


WHISPER = Recogniser(read, (".json",), "recording", line="segment")
