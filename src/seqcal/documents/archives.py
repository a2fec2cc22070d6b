"""Archives with a tagger's logits, or with those of where answers start and end."""

from typing import Any

import numpy as np

from seqcal.documents.anls import CUT
from seqcal.documents.entities import entities_from_logits
from seqcal.documents.extractive import extract_answer
from seqcal.documents.questions import answer_predictions
from seqcal.documents.requests import check_categories
from seqcal.errors import InputError, placed
from seqcal.readers.archives import Arrays, opened
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request
from seqcal.scores.arrays import Array, Runs, as_integers

UNUSED = (
    *("references", "normalize", "scale", "combine", "page_temperature"),
    *("features", "correct", "prediction"),
)
WINDOW_ARRAYS = ("start_logits", "end_logits", "offsets", "in_context")


def read_entities(request: Request) -> Predictions:
    request.refuse(*UNUSED, "min_anls")
    with opened(request.path) as arrays:
        words = _texts(arrays, "words")
        runs = _runs(arrays, "word_counts", "words", words, least=0)
        count, key = len(runs.lengths), request.columns.reference or "references"
        logits, word_ids = _windows(
            arrays, count, request.columns.confidence or "logits", "word_ids"
        )
        references = None
        if request.labelled:
            references = [each.tolist() for each in runs.split(arrays.column(key, len(words)))]
        found = entities_from_logits(
            logits,
            word_ids,
            _texts(arrays, "alphabet").tolist(),
            [each.tolist() for each in runs.split(words)],
            references,
            score=request.score,
            ids=_ids(arrays, request, count),
            categories={
                name: arrays.column(name, count) for name in request.categories if name in arrays
            },
            **_settings(arrays, "subwords"),
        )
    check_categories(found, request)
    return found


def read_answers(request: Request) -> Predictions:
    request.refuse(*UNUSED, "score", "confidence")
    with opened(request.path) as arrays:
        contexts = _texts(arrays, "contexts").tolist()
        count, settings = len(contexts), _settings(arrays, "longest", "no_answer")
        answers = []
        for at, windows in enumerate(zip(*_windows(arrays, count, *WINDOW_ARRAYS), strict=True)):
            with placed(f"question {at + 1}"):
                starts, ends, offsets, inside = windows
                answers.append(
                    extract_answer(starts, ends, offsets, inside, contexts[at], **settings)
                )
        references = None
        if request.labelled:
            rows = _texts(arrays, request.columns.reference or "references", most_axes=2)
            references = [[*filter(None, np.atleast_1d(row).tolist())] for row in rows]
        return answer_predictions(
            answers,
            references,
            min_anls=CUT if request.min_anls is None else request.min_anls,
            ids=_ids(arrays, request, count),
            categories={name: arrays.column(name, count) for name in request.categories},
        )


def _windows(arrays: Arrays, count: int, *keys: str) -> list[list[Array]]:
    """For each key, the windows of each of `count` texts. Without counts, each text has one."""
    found = []
    for key in keys:
        values = arrays.require(key)
        if values.ndim < 2:
            raise InputError(f"{key!r} has shape {values.shape}, and must start [windows, tokens]")
        runs = Runs.packed(np.ones(len(values), np.int64))
        if "window_counts" in arrays:
            runs = _runs(arrays, "window_counts", key, values, least=1)
        if len(runs.lengths) != count:
            raise InputError(
                f"{key!r} has the windows of {len(runs.lengths)} texts, and there are {count}. "
                "'window_counts' must give each text's number of windows, unless all have one"
            )
        found.append(runs.split(values))
    return found


def _runs(arrays: Arrays, key: str, name: str, values: Array, least: int) -> Runs:
    counts = as_integers(key, arrays.require(key))
    if counts.ndim != 1 or (counts < least).any() or counts.sum() != len(values):
        raise InputError(
            f"{key!r} must hold a count of at least {least} for each text, "
            f"and sum to the {len(values)} entries of {name!r}"
        )
    return Runs.packed(counts)


def _texts(arrays: Arrays, key: str, most_axes: int = 1) -> Array:
    array = arrays.require(key)
    if not 1 <= array.ndim <= most_axes or (array.size and array.dtype.kind not in "UT"):
        raise InputError(f"{key!r} must list texts, and holds {array.dtype} of shape {array.shape}")
    return array


def _ids(arrays: Arrays, request: Request, count: int) -> list[str] | None:
    if not request.columns.id and "ids" not in arrays:
        return None
    return [*map(str, arrays.column(request.columns.id or "ids", count))]


def _settings(arrays: Arrays, *keys: str) -> dict[str, Any]:
    given = {key: arrays.require(key) for key in keys if key in arrays}
    for key in (key for key, value in given.items() if value.ndim):
        raise InputError(f"{key!r} must be one value, and has shape {given[key].shape}")
    return {key: value.item() for key, value in given.items()}
