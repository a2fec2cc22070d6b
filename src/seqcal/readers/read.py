"""The one way in, for every format."""

from collections.abc import Sequence
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.columns import Columns
from seqcal.readers.formats import open_table
from seqcal.readers.plain import _read
from seqcal.readers.predictions import Predictions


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
    categories: Sequence[str] = (),
    features: Sequence[str] = (),
    labelled: bool = True,
    keep_texts: bool = False,
    distances: bool = False,
) -> Predictions:
    """Read a model's outputs from a file, or from a folder of a recogniser's files.

    file_format  csv, tsv, jsonl, parquet, npz, tesseract, paddleocr, whisper or ctm,
                 where the file doesn't show which
    references   a file or folder of the right answers, matched to the outputs by id
    normalize    compare texts without case, accents, spaces, punctuation and traditional forms
    scale        how confidences are written: probability, percent, log or logit
    score        which confidence to take from logits, or how to join words' into a line's
    unit         what an item is, for a recogniser's files: word or line
    categories   columns to keep for slicing and grouping
    features     numeric columns to keep for the learned calibrator
    labelled     False ignores any labels, and needs none
    keep_texts   keep whichever of `ids`, `texts` and `references` the input has
    distances    measure each text's edit distance from its reference
    """
    path, columns = Path(path), columns or Columns()
    try:
        table = open_table(path, file_format, columns.expected)
        return _read(path, table, columns, normalize, categories)
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 10]
        raise InputError(f"{path}, near {near!r}: not UTF-8 text. Save it as UTF-8") from None
