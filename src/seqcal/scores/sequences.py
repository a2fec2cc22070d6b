"""What CTC frames and decoder steps share: a probability for each token, given those before."""

from abc import abstractmethod
from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, Integers
from seqcal.scores.arrays import Array, Runs, as_integers, check_within
from seqcal.scores.logits import Logits, Scorers, log_odds
from seqcal.scores.softmax import Scale
from seqcal.scores.words import Spelling, Word, scored_words, spell


class SequenceLogits(Logits):
    _tokens: Integers
    _token_runs: Runs
    """The predictions, without blanks and end tokens."""

    def __init__(
        self, values: Array, runs: Runs, scale: Scale | None, alphabet: Spelling | None
    ) -> None:
        super().__init__(values, runs, scale)
        self._row_runs, self._alphabet = runs, alphabet

    @abstractmethod
    def _factors(self, temperature: float) -> tuple[Floats, Runs]:
        """The logarithms that sum to `log_confidence`: one for each token, and then the end's."""

    @property
    def tokens(self) -> list[list[int]]:
        runs = self._token_runs.take(self._items)
        return [each.tolist() for each in runs.split(self._tokens[runs.places()])]

    @property
    def texts(self) -> list[str]:
        return [spell(self._spelling, each) for each in self.tokens]

    def token_confidences(self, temperature: float = 1.0) -> list[Floats]:
        """The probability of each of `tokens`, given those before it."""
        factors, runs = self._factors(temperature)
        counts = self._token_runs.lengths[self._items]
        each = runs.split(np.exp(factors))
        return [values[:count] for values, count in zip(each, counts, strict=True)]

    def words(self, temperature: float = 1.0) -> list[list[Word]]:
        """Each word of `texts` with its probability, given the text before it."""
        factors, runs = self._factors(temperature)
        return [
            scored_words(self._spelling, tokens, values)
            for tokens, values in zip(self.tokens, runs.split(factors), strict=True)
        ]

    def features(self) -> dict[str, Floats]:
        names = ("geometric_mean", "minimum", "margin", "entropy")
        return {name: log_odds(self.score(name)) for name in names} | {
            "log_length": np.log1p(self._token_runs.lengths[self._items])
        }

    def _scorers(self) -> Scorers:
        return {
            "product": self._probability,
            "geometric_mean": self._geometric_mean,
            "minimum": self._minimum,
            "margin": self._least_margin,
            "entropy": self._mean_certainty,
        }

    def _geometric_mean(self) -> Floats:
        factors, runs = self._factors(1.0)
        return np.exp(runs.mean(factors, empty=-np.inf))

    def _minimum(self) -> Floats:
        factors, runs = self._factors(1.0)
        return np.exp(runs.reduce(np.minimum, factors, empty=-np.inf))

    def _least_margin(self) -> Floats:
        runs = self._row_runs.take(self._items)
        return runs.reduce(np.minimum, self._softmax.margin(runs.places()), empty=0)

    def _mean_certainty(self) -> Floats:
        runs = self._row_runs.take(self._items)
        return runs.mean(1 - self._softmax.entropy(runs.places()), empty=0)

    @property
    def _spelling(self) -> Spelling:
        if self._alphabet is None:
            raise InputError("tokens become text only with an alphabet, and none was given")
        return self._alphabet


def given_before(prefixes: Floats, runs: Runs) -> Floats:
    """Each token's log-probability, from those of the prefixes that end with it, end to end."""
    before = np.roll(prefixes, 1)
    before[runs.starts[runs.lengths > 0]] = 0
    before[np.isinf(before)] = 0  # what follows the impossible is impossible too
    return (prefixes - before).clip(max=0)


def class_indices(name: str, indices: Any, classes: int) -> Integers:
    """Negative ones count from the last class."""
    values = as_integers(name, indices).reshape(-1)
    check_within(name, values, -classes, classes - 1)
    return values % classes


def full_alphabet(alphabet: Spelling | None, classes: int, silent: Integers) -> Spelling | None:
    """A text for every class, from an alphabet that may leave out the blank or end tokens."""
    if alphabet is None or callable(alphabet):
        return alphabet
    symbols = list(alphabet)
    if not isinstance(alphabet, str | list | tuple | np.ndarray) or not all(
        isinstance(each, str) for each in symbols
    ):
        raise InputError("alphabet must list the text of each class, in the order of the classes")
    left_out = np.unique(silent).tolist()
    if len(symbols) == classes - len(left_out):
        for index in left_out:
            symbols.insert(index, "")
    if len(symbols) != classes:
        raise InputError(f"alphabet has {len(symbols)} symbols, and logits has {classes} classes")
    return symbols
