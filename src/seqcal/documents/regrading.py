"""ANLS as the judge of a table's texts, or of those that an archive's logits spell."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from seqcal.documents.anls import anls
from seqcal.documents.questions import verdicts
from seqcal.errors import InputError
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request

WRITTEN_LIST = re.compile(r"""\[\s*(['"].*['"])?\s*\]""")


def read_by_anls(request: Request, read: Callable[[Request], Predictions]) -> Predictions:
    assert request.min_anls is not None
    if request.normalize or request.columns.correct:
        raise InputError("--min-anls judges by ANLS, so it can't go with --normalize or --correct")
    found = read(replace(request, keep_texts=True))
    if found.texts is None or found.references is None or found.labels is not None:
        raise InputError(f"{request.path}: --min-anls needs answers and references, as texts")
    texts, references = found.texts.tolist(), found.references.tolist()
    found.anls = np.array([*map(anls, texts, references)])
    found.correct, found.judged_by = verdicts(found.anls, request.min_anls)
    if written := next(filter(WRITTEN_LIST.fullmatch, [*references, *texts]), None):
        found.notes.append(
            f"{request.path}: {written[:60]} is compared as one text. "
            "For lists and several references, use DUDE's format"
        )
    return found
