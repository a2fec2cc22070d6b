"""The steps of an attention decoder or a language model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers
from seqcal.scores.arrays import Array, Runs, check_within, sequence_rows, token_rows
from seqcal.scores.evidence import Kind, Temperatures, step_temperatures
from seqcal.scores.sequences import SequenceLogits, class_indices, full_alphabet
from seqcal.scores.softmax import Scale
from seqcal.scores.words import Spelling


class DecoderSteps(SequenceLogits):
    """`logits` is [items, steps, classes], or a list with one [steps, classes] array an item.

    `tokens` is what was written at each step, by default the most probable class. An item stops
    at its first `end` token or after `lengths` steps, and what follows is never read. `end` may be
    several tokens, or None for a model that has none. Without `count_end`, the probability of
    ending is left out, and an empty output has confidence 0.
    """

    kind: Kind = "steps"

    def __init__(
        self,
        logits: Any,
        lengths: Any = None,
        *,
        end: int | Sequence[int] | Array | None,
        tokens: Any = None,
        count_end: bool = True,
        alphabet: Spelling | None = None,
        scale: Scale | None = None,
    ) -> None:
        values, runs = sequence_rows(logits, lengths)
        classes = values.shape[1]
        ends = class_indices("end", [] if end is None else end, classes)
        self._tokens = values.argmax(1) if tokens is None else _by_row(tokens, runs, len(values))
        is_end = np.isin(self._tokens[runs.places()], ends)
        first_end = runs.reduce(np.minimum, np.where(is_end, runs.positions(), np.inf), np.inf)
        written = np.minimum(first_end, runs.lengths).astype(np.int64)
        through_end = Runs(runs.starts, written + (written < runs.lengths))
        check_within("tokens", self._tokens[through_end.places()], 0, classes - 1)
        super().__init__(values, through_end, scale, full_alphabet(alphabet, classes, ends))
        self._token_runs = Runs(runs.starts, written)
        self._counted = through_end if count_end else self._token_runs

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        factors, runs = self._factors(temperature)
        return runs.reduce(np.add, factors, empty=-np.inf)

    def features(self) -> dict[str, Floats]:
        ended = self._row_runs.lengths[self._items] - self._token_runs.lengths[self._items]
        return super().features() | {"ended": ended.astype(np.float64)}

    def _factors(self, temperature: Temperatures) -> tuple[Floats, Runs]:
        temperatures = step_temperatures(temperature)
        runs = self._counted.take(self._items)
        rows, steps = runs.places(), runs.positions().clip(max=len(temperatures) - 1)
        factors = np.empty(len(rows))
        for value in set(temperatures):
            chosen = np.equal(temperatures, value)[steps]
            at = rows[chosen]
            factors[chosen] = self._softmax.log_probability(at, self._tokens[at], value)
        return factors, runs


def _by_row(tokens: Any, runs: Runs, rows: int) -> Integers:
    """The token of each row of logits."""
    flat, given = token_rows(tokens, len(runs.lengths))
    room = np.diff(runs.starts, append=rows)
    if (unfit := (given.lengths < runs.lengths) | (given.lengths > room)).any():
        at = unfit.argmax()
        raise InputError(
            f"tokens[{at}] has {given.lengths[at]} tokens for {runs.lengths[at]} steps; "
            "give one for each step, with the end token and without the start token or prompt"
        )
    result = np.zeros(rows, np.int64)
    result[Runs(runs.starts, given.lengths).places()] = flat
    return result
