"""Logits saved by `numpy.savez`: for classes, CTC frames or decoder steps. See docs/scores.md."""

from dataclasses import dataclass
from functools import partial
from typing import Any, cast
from zipfile import BadZipFile, is_zipfile
from zlib import error as BadCompression

import numpy as np
from numpy.lib.npyio import NpzFile

from seqcal.errors import InputError
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request
from seqcal.scores import ClassLogits, CtcFrames, DecoderSteps
from seqcal.scores.arrays import Array, as_integers, check_within
from seqcal.scores.softmax import Scale


@dataclass(frozen=True)
class Arrays:
    """An archive's arrays, each read when it is asked for."""

    archive: NpzFile

    def __contains__(self, key: str) -> bool:
        return key in self.archive.files

    def require(self, key: str, advice: str = "") -> Array:
        if key not in self:
            raise self.lacks(f"{key!r}.{advice}")
        try:
            array = np.asarray(self.archive[key])
        except (ValueError, EOFError, BadZipFile, BadCompression) as error:
            raise InputError(
                f"{key!r} is damaged or holds Python objects, which are unsafe to read ({error}). "
                "Save plain arrays, with rows of unequal length padded"
            ) from None
        return np.strings.decode(array, "utf-8") if array.dtype.kind == "S" else array

    def optional(self, key: str) -> Array | None:
        return self.require(key) if key in self else None

    def column(self, key: str, items: int) -> Array:
        array = self.require(key)
        if array.shape != (items,):
            raise InputError(
                f"{key!r} has shape {array.shape}, and needs one value for each of {items} items"
            )
        return array

    def lacks(self, what: str) -> InputError:
        names = ", ".join(map(repr, self.archive.files)) or "none"
        return InputError(f"there is no array {what} Its arrays: {names}")


def read_logits(request: Request) -> Predictions:
    request.refuse("features", "prediction")
    try:
        if not is_zipfile(request.path):
            raise InputError("not an .npz archive, or one cut short. Write it with numpy.savez")
        with np.load(request.path, allow_pickle=False) as archive:
            return _predictions(Arrays(archive), request)
    except InputError as error:
        raise InputError(f"{request.path}: {error}") from None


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


def _logits(arrays: Arrays, request: Request) -> ClassLogits | CtcFrames | DecoderSteps:
    key = request.columns.confidence or "logits"
    values = arrays.require(key, " Name the one that holds the logits with --confidence.")
    scale = cast(Scale | None, request.scale)
    blank, end, lengths = map(arrays.optional, ("blank", "end", "lengths"))
    if blank is None and end is None and lengths is None and values.ndim < 3:
        return ClassLogits(values, scale=scale)
    if (blank is None) == (end is None):
        raise InputError(
            "sequences need one of two arrays: 'blank', the blank's class, for CTC frames, "
            "or 'end', the end token's class, for a decoder's steps"
        )
    kind = partial(DecoderSteps, end=end) if blank is None else partial(CtcFrames, blank=blank)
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
    return Predictions(
        **known,
        correct=logits.predicted == labels,
        judged_by=f"the most probable class is the one in {key!r}",
        labels=labels,
        texts=named(logits.predicted),
        references=named(labels),
    )


def _sequences(
    arrays: Arrays, request: Request, logits: CtcFrames | DecoderSteps, known: dict[str, Any]
) -> Predictions:
    columns = request.columns
    compare = request.normalize or columns.reference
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
