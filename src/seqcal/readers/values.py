"""Turns cells into confidences, outcomes and text, or says which cell is at fault."""

from reprlib import repr as brief

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from seqcal.metrics.samples import Floats
from seqcal.readers.table import Cells

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# Probabilities summed in float32 can pass 1 by this much.
ROUNDING = 1e-6
RIGHT = ["1", "1.0", "1,0", "true", "yes"]
WRONG = ["0", "0.0", "0,0", "false", "no"]
NO_CONFIDENCE = "the confidence is missing. It is not taken as 0: fill it in or remove the row"


def as_text(cells: Cells) -> pa.Array:
    """The cells without surrounding spaces. Nulls stay null."""
    try:
        return pc.utf8_trim_whitespace(cells.values.cast(pa.string()))
    except pa.ArrowException:
        raise cells.fault(0, f"holds {cells.values.type}, not text or numbers") from None


def as_labels(cells: Cells) -> pa.Array:
    cells.refuse(cells.values.is_null(), 'the text is missing. If it is empty, write ""')
    return as_text(cells)


def as_outcomes(cells: Cells) -> NDArray[np.bool_]:
    if pa.types.is_boolean(cells.values.type) and not cells.values.null_count:
        return np.asarray(cells.values)
    written = as_text(cells).fill_null("")
    spelling = pc.index_in(pc.ascii_lower(written), pa.array(RIGHT + WRONG))
    if spelling.null_count:
        index = pc.index(spelling.is_null(), True).as_py()
        cell = written[index].as_py()
        cause = f"{brief(cell)} is not an outcome" if cell else "the outcome is missing"
        raise cells.fault(index, f"{cause}. Write 1 or 0, true or false, yes or no")
    return np.asarray(spelling) < len(RIGHT)


def as_confidences(cells: Cells) -> Floats:
    scores = _numbers(cells)
    cells.refuse(np.isnan(scores), NO_CONFIDENCE)
    if (outside := (scores < 0) | (scores > 1 + ROUNDING)).any():
        index = int(outside.argmax())
        raise cells.fault(
            index,
            f"{scores[index]:.8g} is not a probability from 0 to 1{_scale_hint(scores)}",
        )
    return np.minimum(scores, 1)


def _numbers(cells: Cells) -> Floats:
    """NaN where a cell is null."""
    if pa.types.is_floating(cells.values.type):
        return np.asarray(cells.values, dtype=np.float64)
    written = as_text(cells)
    try:
        return np.asarray(written.cast(pa.float64()))
    except pa.ArrowInvalid:
        # No probability has thousands, so a comma is a decimal one.
        spelled = pc.replace_substring(written, ",", ".").fill_null("")
    # An exponent, unlike a division, leaves 7% on the same side of a bin's edge as 0.07.
    spelled = pc.replace_substring_regex(spelled, r"[\s\p{Zs}]*%$", "e-2")
    index = pc.index(pc.match_substring_regex(spelled, NUMBER), False).as_py()
    if index >= 0:
        cell = written[index].as_py()
        raise cells.fault(index, f"{brief(cell)} is not a number" if cell else NO_CONFIDENCE)
    return np.asarray(spelled.cast(pa.float64()))


def _scale_hint(scores: Floats) -> str:
    if scores.max() <= 0:
        suspicion = "a logarithm, take its exponential"
    elif np.median(scores) > 1 and scores.max() <= 100:
        suspicion = "in percent, divide it by 100"
    else:
        suspicion = "in percent, a logarithm or a raw score, convert it"
        if np.count_nonzero((scores < 0) | (scores > 1)) == 1:
            suspicion += ". If this row holds totals, remove it"
    return f". The scale is never guessed: if the column is {suspicion}"
