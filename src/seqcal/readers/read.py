"""The one way in, for every format."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from reprlib import repr as brief

import numpy as np
import pyarrow as pa

from seqcal.errors import InputError
from seqcal.readers.archives import opened
from seqcal.readers.columns import Columns
from seqcal.readers.formats import RECOGNISERS, format_of
from seqcal.readers.logits import read_logits
from seqcal.readers.origin import Origin
from seqcal.readers.plain import read_plain
from seqcal.readers.predictions import Predictions
from seqcal.readers.references.rows import judged_by_ids
from seqcal.readers.request import Request
from seqcal.readers.text_files import utf8


def read_predictions(
    path: Path | str,
    columns: Columns | None = None,
    *,
    file_format: str | None = None,
    references: Path | str | None = None,
    normalize: bool = False,
    scale: str | None = None,
    score: str | None = None,
    unit: str | None = None,
    combine: str | None = None,
    page_temperature: Sequence[float] = (),
    min_anls: float | None = None,
    categories: Sequence[str] = (),
    features: Sequence[str] = (),
    labelled: bool = True,
    keep_texts: bool = False,
    distances: bool = False,
) -> Predictions:
    """Read a model's outputs from a file, or from a folder of a recogniser's files.

    file_format  csv, tsv, jsonl, parquet, npz, tesseract, paddleocr, whisper, ctm, conll
                 or dude, where the file doesn't show which
    references   a file or folder of the right answers, matched to the outputs by id
    normalize    compare texts without case, accents, spaces, punctuation and traditional forms
    scale        how confidences are written: probability, percent, log, log10 or logit
    score        which confidence to take from logits, or how to join words' into a line's
    unit         what an item is, for a recogniser's files: word, line or whole
    min_anls     judge texts by ANLS, as right from this on; for answers' own formats, 0.5
    combine      how an archive's pages give their document's class, such as soft_voting
    page_temperature  calibrates the pages first: one for each position, the last repeated
    categories   columns to keep for slicing and grouping
    features     numeric columns to keep for the learned calibrator
    labelled     False ignores any labels, and needs none
    keep_texts   keep whichever of `ids`, `texts` and `references` the input has
    distances    measure each text's edit distance from its reference
    """
    request = Request(
        path=Path(path),
        columns=columns or Columns(),
        references=None if references is None else Path(references),
        normalize=normalize,
        scale=scale,
        score=score,
        unit=unit,
        combine=combine,
        page_temperature=list(page_temperature),
        min_anls=min_anls,
        categories=list(dict.fromkeys(categories)),
        features=list(dict.fromkeys(features)),
        labelled=labelled,
        keep_texts=keep_texts,
        distances=distances,
    )
    name = format_of(request, file_format)
    found = _read(request, name)
    pa.default_memory_pool().release_unused()  # or NumPy's arrays come on top of Arrow's
    found.origin = found.origin or Origin.of(request, name)
    if request.references and found.correct is not None and not found.correct.any():
        raise _nothing_matches(request, name)
    return found


def _nothing_matches(request: Request, name: str) -> InputError:
    """One pair of texts shows most causes, such as a stray separator or another case."""
    found = _read(replace(request, keep_texts=True), name)
    example = ""
    if found.texts is not None and found.references is not None:
        at = (found.references != "").argmax()
        example = f" It has {brief(found.references[at])} for {brief(found.texts[at])}, for one."
    return InputError(
        f"{request.references}: no output matches it.{example} "
        "Check that it is the right file, in the right form"
    )


def _read(request: Request, name: str) -> Predictions:
    if name != "npz":
        request.refuse("combine", "page_temperature")
    if name == "dude":
        from seqcal.documents.dude import read_dude

        return read_dude(request)
    if name in ("conll", *RECOGNISERS):
        request.refuse("min_anls")
    if name == "conll":
        from seqcal.documents.conll import read_conll

        return read_conll(request)
    if name in RECOGNISERS:
        from seqcal.readers.recognisers.reading import read_recognised

        return read_recognised(request, name)
    if name == "npz":
        return _read_archive(request)
    with utf8(request.path):
        return _texts_judged(request, partial(read_plain, file_format=name))


def _texts_judged(request: Request, read: Callable[[Request], Predictions]) -> Predictions:
    if request.min_anls is None or not request.labelled:
        return read(request)
    from seqcal.documents.regrading import read_by_anls

    return read_by_anls(request, read)


def _read_archive(request: Request) -> Predictions:
    request.refuse("unit")
    with opened(request.path) as arrays:
        tagged, extracted = "word_ids" in arrays, "start_logits" in arrays
    if tagged or extracted:
        from seqcal.documents.archives import read_answers, read_entities

        return read_entities(request) if tagged else read_answers(request)
    return _texts_judged(request, _read_item_logits)


def _read_item_logits(request: Request) -> Predictions:
    if not request.labelled or request.references is None:
        return read_logits(request)
    found = read_logits(replace(request, labelled=False))
    if found.ids is None or found.texts is None or found.evidence.kind == "classes":
        raise InputError(f"{request.path}: --references needs sequences, 'ids' and 'alphabet'")
    ids, texts = (
        pa.chunked_array([np.strings.strip(each).tolist()]) for each in (found.ids, found.texts)
    )
    return judged_by_ids(request, found, ids, texts)
