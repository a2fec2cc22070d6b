"""Decoder steps from the output of Hugging Face's `generate`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers
from seqcal.scores.arrays import Array, as_array, as_integers
from seqcal.scores.steps import DecoderSteps

FLAGS = "return_dict_in_generate=True, output_logits=True"


def from_generate(
    output: Mapping[str, Any] | Iterable[Mapping[str, Any]],
    *,
    end: int | Sequence[int] | None,
    pad: int | None = None,
    skip: Sequence[int] = (),
    tokenizer: Any = None,
    count_end: bool = True,
) -> DecoderSteps:
    """One item for each returned sequence of a call of `generate`, or of several calls.

    `end` is the `eos_token_id` that `generate` used. `pad` is its `pad_token_id`, needed only where
    something else, such as a stop string, ends a sequence. Steps that wrote a token of `skip`, such
    as a timestamp or a forced language, are left out. A `tokenizer` gives texts and words.
    """
    ends = as_integers("end", [] if end is None else end)
    calls = [output] if isinstance(output, Mapping) else output
    items = [item for call in calls for item in _items(call, ends, pad, skip)]
    return DecoderSteps(
        [logits for logits, _ in items],
        tokens=[tokens for _, tokens in items],
        end=end,
        count_end=count_end,
        alphabet=None if tokenizer is None else partial(tokenizer.decode, skip_special_tokens=True),
        scale="logit",
    )


def _items(
    output: Any, ends: Integers, pad: int | None, skip: Sequence[int]
) -> Iterator[tuple[Array, Integers]]:
    """Each sequence's own logits and tokens, without prompt or padding."""
    steps = [as_array("logits", step) for step in _raw_logits(output)]
    sequences = as_integers("sequences", output["sequences"])
    sources = _source_rows(output, len(sequences), steps)
    # Whatever the model, the prompt is all that precedes the generated steps.
    generated = sequences[:, sequences.shape[1] - sources.shape[1] :]
    for tokens, rows in zip(generated, sources, strict=True):
        is_end = np.isin(tokens, ends)
        over = (rows < 0) | ((tokens == pad) & ~is_end) | (np.cumsum(is_end) > is_end)
        kept = np.flatnonzero((np.cumsum(over) == 0) & ~np.isin(tokens, skip))
        logits = np.array([steps[step][rows[step]] for step in kept], steps[0].dtype)
        yield logits.reshape(len(kept), steps[0].shape[1]), tokens[kept]


def _raw_logits(output: Any) -> Sequence[Any]:
    if not isinstance(output, Mapping) or "sequences" not in output:
        raise InputError(f"this is not generate's whole output; call it with {FLAGS}")
    if output.get("logits") is not None:
        return output["logits"]
    if "segments" in output:
        raise InputError(
            "Whisper's segments come without logits; give it at most 30 seconds at a time, "
            f"and call generate with force_unique_generate_call=True, {FLAGS}"
        )
    if output.get("scores") is not None:
        raise InputError(
            "generate's scores have been through masks, penalties and sampling settings, so they "
            "are not the model's probabilities; call it with output_logits=True"
        )
    raise InputError("generate's output has no logits; call it with output_logits=True")


def _source_rows(output: Mapping[str, Any], sequences: int, steps: list[Array]) -> Integers:
    """[sequences, steps]: the row of each step's logits that wrote the token, or -1 for none."""
    if output.get("beam_indices") is None:
        if len(steps[0]) != sequences:
            raise InputError(
                f"generate's output has {sequences} sequences, {len(steps[0])} rows of logits, "
                "and no beam_indices to match them by"
            )
        return np.repeat(np.arange(sequences)[:, None], len(steps), axis=1)
    beams = as_integers("beam_indices", output["beam_indices"])
    if beams.max() >= len(steps[0]):
        raise InputError(
            "generate's output lacks the logits of some beams, as Whisper's does; use num_beams=1, "
            "or run the model on the sequences and give its logits to DecoderSteps"
        )
    return beams[:, : (beams >= 0).sum(1).max()]
