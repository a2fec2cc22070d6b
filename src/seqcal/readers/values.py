"""Turns cells into confidences, outcomes and text, or says which cell is at fault."""

from collections.abc import Callable
from reprlib import repr as brief

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from seqcal.errors import InputError, nearest
from seqcal.metrics.samples import Floats
from seqcal.readers.table import Cells

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# Probabilities summed in float32 can pass 1 by this much.
ROUNDING = 1e-6
RIGHT = ["1", "1.0", "1,0", "true", "yes"]
WRONG = ["0", "0.0", "0,0", "false", "no"]
NO_CONFIDENCE = "the confidence is missing. It is not taken as 0: fill it in or remove the row"
SCALES: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "probability": ("a probability from 0 to 1", lambda scores: scores),
    "percent": ("a percentage from 0 to 100", lambda scores: scores / 100),
    "log": ("the logarithm of a probability. For raw scores pass --scale logit", np.exp),
    "log10": ("the logarithm of a probability", lambda scores: 10.0**scores),
    "logit": ("a log-odds", lambda scores: 1 / (1 + np.exp(-scores))),
}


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


def as_ids(cells: Cells) -> pa.Array:
    ids = as_text(cells).fill_null("")
    cells.refuse(pc.equal(ids, ""), "the id is missing")
    return ids


def as_confidences(cells: Cells, scale: str | None = None) -> Floats:
    if scale and scale not in SCALES:
        raise InputError(f"unknown scale {scale!r}; {nearest(scale, SCALES)}")
    meaning, convert = SCALES[scale or "probability"]
    written = _numbers(cells, NO_CONFIDENCE, percent_sign="" if scale == "percent" else "e-2")
    with np.errstate(over="ignore"):
        scores = convert(written)
    if (outside := (scores < 0) | (scores > 1 + ROUNDING)).any():
        index = int(outside.argmax())
        hint = _scale_hint(written) if scale in (None, "probability") else ""
        raise cells.fault(index, f"{written[index]:.8g} is not {meaning}{hint}")
    return np.minimum(scores, 1)


def scale_doubts(confidences: Floats, scale: str | None) -> list[str]:
    if scale == "percent" and len(confidences) and confidences.max() <= 0.01:
        return ["no confidence is above 1%. If they run from 0 to 1, leave out --scale percent"]
    if scale == "logit" and (tied := np.count_nonzero((confidences == 0) | (confidences == 1))) > 1:
        return [f"{tied:,} scores are too large for log-odds, and tie at 0 or 1. Divide them all"]
    return []


def as_numbers(cells: Cells) -> Floats:
    """Finite numbers of any size."""
    if not pa.types.is_floating(cells.values.type):
        thousands = pc.match_substring_regex(as_text(cells), r"^[+-]?[1-9]\d{0,2},\d{3}$")
        cells.refuse(thousands.fill_null(False), "the comma may mark decimals or thousands")
    numbers = _numbers(cells, "the number is missing", percent_sign="e-2")
    cells.refuse(np.isinf(numbers), "the number is not finite")
    return numbers


def _numbers(cells: Cells, missing: str, percent_sign: str) -> Floats:
    if pa.types.is_floating(cells.values.type):
        numbers = np.asarray(cells.values, dtype=np.float64)
    else:
        written = as_text(cells)
        try:
            numbers = np.asarray(written.cast(pa.float64()))
        except pa.ArrowInvalid:
            numbers = _spelled_numbers(cells, written, missing, percent_sign)
    cells.refuse(np.isnan(numbers), missing)
    return numbers


def _spelled_numbers(cells: Cells, written: pa.Array, missing: str, percent_sign: str) -> Floats:
    # No confidence has thousands, so a comma is a decimal one.
    spelled = pc.replace_substring(written, ",", ".").fill_null("")
    spelled = pc.replace_substring(spelled, "\N{MINUS SIGN}", "-")
    # An exponent, unlike a division, leaves 7% on the same side of a bin's edge as 0.07.
    spelled = pc.replace_substring_regex(spelled, r"[\s\p{Zs}]*%$", percent_sign)
    index = pc.index(pc.match_substring_regex(spelled, NUMBER), False).as_py()
    if index >= 0:
        cell = written[index].as_py()
        raise cells.fault(index, f"{brief(cell)} is not a number" if cell else missing)
    return np.asarray(spelled.cast(pa.float64()))


def _scale_hint(scores: Floats) -> str:
    if scores.max() <= 0:
        suspicion = "a logarithm, pass --scale log (or log10)"
    elif np.median(scores) > 1 and scores.max() <= 100 and scores.min() >= 0:
        suspicion = "in percent, pass --scale percent"
    else:
        suspicion = "in percent, a logarithm or a raw score, pass --scale percent, log or logit"
        if np.count_nonzero((scores < 0) | (scores > 1)) == 1:
            suspicion += ". If this row holds totals, remove it"
    return f". The scale is never guessed: if the column is {suspicion}"
