"""Logits saved by `numpy.savez`: for classes, CTC frames or decoder steps. See docs/scores.md."""

from functools import partial
from typing import Any, cast

import numpy as np

from seqcal.errors import InputError
from seqcal.readers.archives import PAGE_COUNTS, Arrays, has_members, opened
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request
from seqcal.scores import ClassLogits, CtcFrames, DecoderSteps
from seqcal.scores.arrays import Array, as_integers, check_within
from seqcal.scores.sequences import SequenceLogits
from seqcal.scores.softmax import Scale
from seqcal.uncertainty import ClassEnsemble, CtcEnsemble, DecoderEnsemble


def read_logits(request: Request) -> Predictions:
    request.refuse("features", "prediction")
    with opened(request.path) as arrays:
        return _predictions(arrays, request)


def _predictions(arrays: Arrays, request: Request) -> Predictions:
    logits = _logits(arrays, request)
    items, id_key = len(logits), request.columns.id or "ids"
    # A references file may hold the categories that the archive lacks.
    categories = [key for key in request.categories if key in arrays or not request.references]
    known = dict(
        confidence=logits.score(request.score),
        evidence=logits.scored_by(request.score),
        categories={key: arrays.column(key, items) for key in categories},
        ids=arrays.column(id_key, items) if request.columns.id or id_key in arrays else None,
    )
    if isinstance(logits, ClassLogits):
        return _classes(arrays, request, logits, known)
    return _sequences(arrays, request, logits, known)


def _logits(arrays: Arrays, request: Request) -> ClassLogits | SequenceLogits:
    if PAGE_COUNTS in arrays or request.combine or request.page_temperature:
        from seqcal.readers.pages import combined_pages  # slow to import

        return combined_pages(arrays, request)
    values = arrays.logits(request)
    stacked = has_members(arrays, values)
    scale = cast(Scale | None, request.scale)
    blank, end, lengths = map(arrays.optional, ("blank", "end", "lengths"))
    if blank is None and end is None and lengths is None and values.ndim < 3 + stacked:
        return (ClassEnsemble if stacked else ClassLogits)(values, scale=scale)
    if (blank is None) == (end is None):
        raise InputError(
            "sequences need one of two arrays: 'blank', the blank's class, for CTC frames, "
            "or 'end', the end token's class, for a decoder's steps. "
            "An ensemble also needs 'members', and a classifier's pages need 'page_counts'"
        )
    steps, frames = (DecoderEnsemble, CtcEnsemble) if stacked else (DecoderSteps, CtcFrames)
    kind = partial(steps, end=end) if blank is None else partial(frames, blank=blank)
    alphabet = arrays.optional("alphabet")
    return kind(
        values,
        lengths,
        tokens=arrays.optional("tokens"),
        alphabet=None if alphabet is None else alphabet.tolist(),
        scale=scale,
    )


def _classes(
    arrays: Arrays, request: Request, logits: ClassLogits, known: dict[str, Any]
) -> Predictions:
    if request.references or request.normalize or request.columns.correct:
        raise InputError(
            "class logits are judged by their labels, "
            "so they can't go with --references, --normalize or --correct"
        )
    names = arrays.optional("alphabet")
    if names is not None and names.shape != (logits.classes,):
        raise InputError(f"'alphabet' must name each of the {logits.classes} classes")

    def named(classes: Array) -> Array | None:
        if request.labelled and not request.keep_texts:
            return None
        return (classes if names is None else names[classes]).astype(np.dtypes.StringDType())

    if not request.labelled:
        return Predictions(**known, texts=named(logits.predicted))
    key = request.columns.reference or "labels"
    labels = as_integers(key, arrays.column(key, len(logits)))
    check_within(key, labels, 0, logits.classes - 1)
    how = f" ({logits.combination})" if logits.combination else ""
    return Predictions(
        **known,
        correct=logits.predicted == labels,
        judged_by=f"the most probable class{how} is the one in {key!r}",
        labels=labels,
        texts=named(logits.predicted),
        references=named(labels),
    )


def _sequences(
    arrays: Arrays, request: Request, logits: SequenceLogits, known: dict[str, Any]
) -> Predictions:
    columns = request.columns
    compare = request.normalize or columns.reference or request.min_anls
    if compare and columns.correct:
        raise InputError("--correct gives the outcomes, so no texts are compared or normalised")
    judged = columns.correct or ("correct" in arrays and not compare)
    if request.labelled and not judged:
        key = columns.reference or "references"
        references = arrays.column(key, len(logits))
        if references.dtype.kind not in "UT":
            raise InputError(f"{key!r} must hold texts: as a number, 007 would be 7")
        return Predictions.from_texts(
            **known, texts=logits.texts, references=references, normalize=request.normalize
        )
    texts = logits.texts if "alphabet" in arrays else None
    if not request.labelled:
        return Predictions(**known, texts=texts)
    key = columns.correct or "correct"
    outcomes = arrays.column(key, len(logits))
    return Predictions(**known, correct=outcomes, judged_by=f"array {key!r} says so", texts=texts)
