"""An answer cut from its context, by the logits of where it starts and ends."""

from math import log1p
from typing import Any

import numpy as np

from seqcal.documents.answers import Answer
from seqcal.documents.logits import check_logits
from seqcal.errors import InputError
from seqcal.metrics.samples import Flags, Floats, Integers, check_count
from seqcal.scores import ClassLogits
from seqcal.scores.arrays import as_array, as_integers, check_within


def extract_answer(
    start_logits: Any,
    end_logits: Any,
    offsets: Any,
    in_context: Any,
    context: str,
    *,
    longest: int = 30,
    no_answer: int | None = None,
) -> Answer:
    """One question's likeliest span, with its probability among the valid spans of all windows.

    start_logits, end_logits  [tokens], or [windows, tokens] for a context cut into windows
    offsets     each token's first character in `context`, and the one after its last
    in_context  whether each token is of the context, and not of the question or the padding
    longest     the most tokens in an answer
    no_answer   the token that a model points at when there is no answer, usually 0
    """
    check_count("longest", longest)
    starts, ends, places, inside = _windows(start_logits, end_logits, offsets, in_context)
    check_logits("start_logits and end_logits", np.concatenate([starts, ends]))
    check_within("offsets", places[inside], 0, len(context))
    spans, scores = _valid_spans(starts, ends, places, inside, longest, context)
    if no_answer is not None:
        if isinstance(no_answer, bool):  # True would be token 1
            raise InputError("no_answer must be a token's place, usually 0, and not true or false")
        check_count("no_answer", no_answer, least=0)
        check_within("no_answer", np.array([no_answer]), 0, starts.shape[1] - 1)
        # A window without the answer is rightly sure of that, so the least sure one speaks.
        scores = np.append(scores, (starts + ends)[:, no_answer].min())
    if not len(scores):
        if context.strip():
            raise InputError("no token of the context has any text, so there is no span to choose")
        scores = np.zeros(1)  # a blank page has no answer
    # A softmax takes two classes, and there may be only one span.
    choice = ClassLogits(np.append(scores, -np.inf)[None], scale="logit")
    best, confidence = int(choice.predicted[0]), float(choice.score()[0])
    span = (int(spans[best, 0]), int(spans[best, 1])) if best < len(spans) else None
    text = context[slice(*span)] if span else ""
    features = {name: float(values[0]) for name, values in choice.features().items()}
    return Answer(text, confidence, features | {"log_length": log1p(len(text))}, span)


def _windows(
    start_logits: Any, end_logits: Any, offsets: Any, in_context: Any
) -> tuple[Floats, Floats, Integers, Flags]:
    starts = as_array("start_logits", start_logits).astype(np.float64)
    ends = as_array("end_logits", end_logits).astype(np.float64)
    places, inside = as_integers("offsets", offsets), as_array("in_context", in_context)
    shapes = [starts.shape, ends.shape, places.shape, inside.shape]
    if starts.ndim not in (1, 2) or shapes[1:] != [starts.shape, (*starts.shape, 2), starts.shape]:
        raise InputError(
            f"start_logits, end_logits, offsets and in_context have the shapes {shapes}, and must "
            "be [tokens] or [windows, tokens], with a pair of offsets for each token"
        )
    if starts.ndim == 1:
        starts, ends, places, inside = starts[None], ends[None], places[None], inside[None]
    if not np.isin(inside, (0, 1)).all():
        raise InputError("in_context must be true or false for each token")
    return starts, ends, places, inside.astype(bool)


def _valid_spans(
    starts: Floats, ends: Floats, places: Integers, inside: Flags, longest: int, context: str
) -> tuple[Integers, Floats]:
    """The distinct runs of characters, in order, and the best score that any window gives each."""
    found, scores = [], []
    for window in range(len(starts)):
        tokens, bounds = _written(places[window], inside[window], context)
        # Two tokens are in one stretch of context where as many others precede them.
        stretch = np.cumsum(~inside[window])[tokens]
        first = np.repeat(np.arange(len(tokens)), min(longest, len(tokens)))
        last = first + np.resize(np.arange(min(longest, len(tokens))), len(first))
        first, last = first[last < len(tokens)], last[last < len(tokens)]
        valid = (tokens[last] - tokens[first] < longest) & (stretch[first] == stretch[last])
        first, last = first[valid], last[valid]
        found.append(bounds[first, 0] * (len(context) + 1) + bounds[last, 1])
        scores.append(starts[window, tokens[first]] + ends[window, tokens[last]])
    keys, repeats = np.unique(np.concatenate(found), return_inverse=True)
    best = np.full(len(keys), -np.inf)
    with np.errstate(invalid="ignore"):  # the softmax refuses a NaN
        np.maximum.at(best, repeats, np.concatenate(scores))
    return np.column_stack(np.divmod(keys, len(context) + 1)), best


def _written(places: Integers, inside: Flags, context: str) -> tuple[Integers, Integers]:
    """The context's tokens that write more than spaces, and their bounds without the spaces."""
    rows = [
        (token, stop - len(text.lstrip()), start + len(text.rstrip()))
        for token, (start, stop) in enumerate(places.tolist())
        if inside[token] and (text := context[start:stop]).strip()
    ]
    table = np.array(rows, np.int64).reshape(-1, 3)
    return table[:, 0], table[:, 1:]
