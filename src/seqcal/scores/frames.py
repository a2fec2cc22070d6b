"""The frames of a CTC model."""

from functools import partial
from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers
from seqcal.scores.alignments import log_prefixes
from seqcal.scores.arrays import Array, Runs, check_within, sequence_rows, token_rows
from seqcal.scores.evidence import Kind, Temperatures, one_temperature
from seqcal.scores.logits import Scorers, log_odds
from seqcal.scores.memo import Memo
from seqcal.scores.sequences import SequenceLogits, class_indices, full_alphabet, given_before
from seqcal.scores.softmax import Scale
from seqcal.scores.words import Spelling


class CtcFrames(SequenceLogits):
    """`logits` is [items, frames, classes], or a list with one [frames, classes] array an item.

    Frames beyond `lengths` are never read. `tokens` are the strings to score, such as a beam
    search's, in which blanks and -1 are padding. By default they are what the best path spells.
    """

    kind: Kind = "frames"

    def __init__(
        self,
        logits: Any,
        lengths: Any = None,
        *,
        blank: int | Array = 0,
        tokens: Any = None,
        alphabet: Spelling | None = None,
        scale: Scale | None = None,
    ) -> None:
        values, runs = sequence_rows(logits, lengths)
        classes = values.shape[1]
        blanks = class_indices("blank", blank, classes)
        if len(blanks) != 1:
            raise InputError(f"blank is {blank}, and must be one class")
        super().__init__(values, runs, scale, full_alphabet(alphabet, classes, blanks))
        self._blank = int(blanks[0])
        if tokens is None:
            flat, given = self._softmax.best[runs.places()], runs
            kept = (flat != np.roll(flat, 1)) | (runs.positions() == 0)
        else:
            flat, given = token_rows(tokens, len(self))
            check_within("tokens", flat, -1, classes - 1)
            kept = flat != -1
        kept &= flat != self._blank
        self._tokens = flat[kept]
        self._token_runs = Runs.packed(np.bincount(given.owners()[kept], minlength=len(self)))
        self._prefix_runs = Runs.packed(self._token_runs.lengths + 1)
        self._memo = Memo(len(self._tokens) + len(self))

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        prefixes, runs = self._log_prefixes(temperature)
        return prefixes[runs.starts + runs.lengths - 1]

    def features(self) -> dict[str, Floats]:
        return super().features() | {"best_path": log_odds(self._best_path())}

    def _factors(self, temperature: float) -> tuple[Floats, Runs]:
        prefixes, runs = self._log_prefixes(temperature)
        return given_before(prefixes, runs), runs

    def _log_prefixes(self, temperature: Temperatures) -> tuple[Floats, Runs]:
        value = one_temperature(temperature)

        def compute(places: Integers) -> Floats:
            # An item's places are asked for together, so its first stands for all.
            items = np.searchsorted(self._prefix_runs.starts, places, side="right") - 1
            items = items[self._prefix_runs.starts[items] == places]
            frames, strings = self._row_runs.take(items), self._token_runs.take(items)
            self._softmax.log_top(frames.places(), value)  # in large blocks, not frame by frame
            log_probability = partial(self._softmax.log_probability, temperature=value)
            return log_prefixes(log_probability, frames, self._tokens, strings, self._blank)

        runs = self._prefix_runs.take(self._items)
        return self._memo.get(value, runs.places(), compute), Runs.packed(runs.lengths)

    def _scorers(self) -> Scorers:
        return super()._scorers() | {"best_path": self._best_path}

    def _best_path(self) -> Floats:
        runs = self._row_runs.take(self._items)
        return np.exp(runs.reduce(np.add, self._softmax.log_top(runs.places(), 1.0), empty=0))
