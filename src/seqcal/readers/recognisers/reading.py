"""A recogniser's files, as predictions."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from seqcal.errors import InputError, nearest
from seqcal.readers.categories import FEWEST_GROUPS, Categories
from seqcal.readers.matching import comparison, edit_distances, matches
from seqcal.readers.origin import Origin
from seqcal.readers.predictions import Predictions
from seqcal.readers.recognisers.ctm import CTM
from seqcal.readers.recognisers.documents import Document, Recogniser, Source
from seqcal.readers.recognisers.judging import Item, Judged, judge, numbered, titles
from seqcal.readers.recognisers.paddleocr import PADDLEOCR
from seqcal.readers.recognisers.tesseract import TESSERACT
from seqcal.readers.recognisers.units import (
    Unit,
    choose_unit,
    features_of,
    has_word_scores,
    items_of,
    scored_lines,
)
from seqcal.readers.recognisers.whisper import WHISPER
from seqcal.readers.references.regions import category_columns
from seqcal.readers.request import Request
from seqcal.readers.text_files import files_in
from seqcal.readers.tokens import join, split
from seqcal.readers.wording import counted, unanswered, unreferenced

BY_NAME = {"tesseract": TESSERACT, "paddleocr": PADDLEOCR, "whisper": WHISPER, "ctm": CTM}


def read_recognised(request: Request, name: str) -> Predictions:
    recogniser = BY_NAME[name]
    request.refuse("correct", "prediction", "confidence")
    if not recogniser.takes_scale:
        request.refuse("scale")
    files = files_in(request.path, recogniser.endings)
    documents, notes = _read_documents(request, recogniser, files)
    unit = choose_unit(request, recogniser, documents)
    noun = {"word": "word", "line": recogniser.line or "", "whole": recogniser.document}[unit]
    if request.labelled:
        judged = judge(request, documents, unit, files)
    else:
        judged = _unjudged(documents, unit, request.score)
    if not (items := judged.items):
        raise InputError(f"{request.path}: nothing was recognised that can be scored")

    correct = distances = None
    if request.labelled:
        texts = pa.array([join(split(item.piece.text)) for item in items])
        references = pa.array([item.reference for item in items])
        correct = matches(texts, references, normalize=request.normalize)
        if request.distances:
            distances = edit_distances(texts, references, normalize=request.normalize)
        notes += _omissions(request, judged, noun, recogniser.document, int(correct.sum()))
    elif judged.silent:
        notes.append(
            f"{request.path}: {unanswered(len(judged.silent), recogniser.document)}, "
            f"such as {judged.silent[0]!r}. Those get no row, and need review"
        )

    ready = {recogniser.document: Categories.of([item.document for item in items])}
    if all(item.piece.window for item in items):
        ready["window"] = Categories.of([f"{i.document}@{i.piece.window}" for i in items])
    group = next((n for n, (names, _) in ready.items() if len(names) >= FEWEST_GROUPS), None)
    if group and len(ready[group].names) == len(items):
        group = None
    elif not group and request.labelled and len(ready[recogniser.document].names) < len(items):
        notes.append(
            f"{request.path}: fewer than {FEWEST_GROUPS} {recogniser.document}s are too few to "
            f"resample. Intervals take the {noun}s as independent, and may be too narrow"
        )
    names = [*request.categories, *filter(None, [group])]
    joins_words = has_word_scores(documents) and (unit == "whole" or bool(request.score))
    keep = request.keep_texts or not request.labelled
    return Predictions(
        np.array([item.piece.confidence for item in items]),
        correct,
        comparison(f"the {noun}", "its reference", request.normalize),
        {
            name: ready.get(name.casefold()) or _labels(name, items, ready, request)
            for name in names
        },
        notes,
        group=group,
        features=_features(items, request),
        ids=[item.id for item in items] if keep else None,
        texts=[item.piece.text for item in items] if keep else None,
        references=[item.reference for item in items] if keep and request.labelled else None,
        distances=distances,
        missed=judged.missed,
        origin=Origin.of(replace(request, unit=unit), name, from_words=joins_words),
    )


def _read_documents(
    request: Request, recogniser: Recogniser, files: list[Path]
) -> tuple[list[Document], list[str]]:
    documents: dict[tuple[str, str | None], Document] = {}
    warnings: set[str] = set()
    for file in files:
        name = file.relative_to(request.path) if request.path.is_dir() else Path(file.name)
        source = Source(file, name.with_suffix("").as_posix(), request.scale, warnings)
        for document in recogniser.read(source):
            if documents.setdefault((document.id, document.part), document) is not document:
                raise InputError(f"{file}: {document.id!r} has been read already. Keep one result")
    if not documents:
        raise InputError(f"{request.path}: there are no results in it")
    return list(documents.values()), [f"{request.path}: {text}" for text in sorted(warnings)]


def _unjudged(documents: list[Document], unit: Unit, score: str | None) -> Judged:
    judged = Judged()
    for document, title in zip(documents, titles(documents), strict=True):
        if items := numbered(title, items_of(scored_lines(document), unit, score)):
            judged.items += items
        else:
            judged.silent.append(title)
    return judged


def _omissions(request: Request, judged: Judged, noun: str, document: str, right: int) -> list[str]:
    notes = list(judged.notes)
    if lone := judged.unreferenced:
        notes.append(f"{request.path}: {unreferenced(len(lone), document, lone[0])}")
    if judged.ignored:
        notes.append(
            f"{request.path}: left out {counted(judged.ignored, noun)} "
            "where the references say not to score"
        )
    if judged.missed:
        notes.append(
            f"{request.references}: {unanswered(judged.missed, noun)}. Counting those as wrong, "
            f"as no figure here does, accuracy is {right / (len(judged.items) + judged.missed):.2%}"
        )
    if judged.silent and noun != document:
        notes.append(
            f"{request.references}: nothing at all was recognised in "
            f"{counted(len(judged.silent), document)}, such as {judged.silent[0]!r}"
        )
    return notes


def _labels(
    name: str, items: list[Item], ready: dict[str, Categories], request: Request
) -> Categories:
    """A category that the references give."""
    rows = [item.labels or {} for item in items]
    for key in category_columns(name):
        if any(row.get(key) is not None for row in rows):
            return Categories.of([row.get(key) or "" for row in rows])
    raise InputError(
        f"{request.path}: there is no category {name!r}. "
        f"Use {' or '.join(ready)}, an STM file's speaker, or a column of the references"
    )


def _features(items: list[Item], request: Request) -> dict[str, list[float]]:
    if not request.features:
        return {}
    rows = [features_of(item.piece) for item in items]
    offered = [name for name in rows[0] if all(name in row for row in rows)]
    for name in request.features:
        if name not in offered:
            raise InputError(f"{request.path}: unknown feature {name!r}; {nearest(name, offered)}")
    return {name: [row[name] for row in rows] for name in request.features}
