"""Several recognisers, or several dropout samples of one, all scoring the same strings."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats
from seqcal.scores import CtcFrames, DecoderSteps
from seqcal.scores.arrays import Array, Runs, sequence_rows
from seqcal.scores.evidence import Temperatures
from seqcal.scores.logits import Scorers, log_odds
from seqcal.scores.sequences import SequenceLogits, given_before
from seqcal.scores.softmax import Scale
from seqcal.scores.words import Spelling
from seqcal.uncertainty.pooling import (
    Entropies,
    each_member,
    log_mean_probability,
    mean_probabilities,
    unordered_mean,
)


class SequenceEnsemble(SequenceLogits):
    """A string's probability is the mean of the members'. A temperature acts on each member."""

    def __init__(self, members: Sequence[SequenceLogits]) -> None:
        first, softmaxes = members[0], [member._softmax for member in members]
        runs = first._row_runs
        mean = mean_probabilities(softmaxes, runs.places())
        super().__init__(mean, Runs.packed(runs.lengths), "probability", first._alphabet)
        self.kind, self.combination = first.kind, f"the mean of {len(members)} members"
        self._members, self._tokens, self._token_runs = members, first._tokens, first._token_runs
        self._scores = Entropies.of(softmaxes, self._softmax, runs).scores(self.classes)

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        return log_mean_probability(self._by_member(temperature))

    def features(self) -> dict[str, Floats]:
        own = {name: log_odds(self.score(name)) for name in (*self._scores, "agreement")}
        return super().features() | own

    def _by_member(self, temperature: Temperatures) -> Floats:
        return np.stack([each[self._items].log_confidence(temperature) for each in self._members])

    def _factors(self, temperature: float) -> tuple[Floats, Runs]:
        """Each member counts for a token as far as it believed in the tokens before."""
        factors, (runs, *_) = zip(
            *(each[self._items]._factors(temperature) for each in self._members), strict=True
        )
        runs, prefixes = Runs.packed(runs.lengths), np.stack(factors)
        for position in range(1, runs.lengths.max(initial=0)):
            places = runs.starts[runs.lengths > position] + position
            prefixes[:, places] += prefixes[:, places - 1]
        return given_before(log_mean_probability(prefixes), runs), runs

    def _scorers(self) -> Scorers:
        own = {name: partial(np.take, each, self._items) for name, each in self._scores.items()}
        single = super()._scorers()
        return {
            "mean_probability": single.pop("product"),
            **single,
            **own,
            "agreement": self._agreement,
        }

    def _agreement(self) -> Floats:
        """The geometric mean of the members' probabilities of the string, over their mean."""
        each = self._by_member(1.0)
        mean = log_mean_probability(each)
        return np.exp((unordered_mean(each) - np.where(np.isinf(mean), 0, mean)).clip(max=0))


class CtcEnsemble(SequenceEnsemble):
    """`logits` is [members, items, frames, classes]. The rest is as for `CtcFrames`.

    Without `tokens`, the string is the members' greedy output with the highest mean probability.
    """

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
        frames = partial(CtcFrames, blank=blank, alphabet=alphabet, scale=scale)
        if tokens is None:
            tokens = _likeliest_outputs(logits, lengths, frames)
        super().__init__(each_member(logits, partial(frames, lengths=lengths, tokens=tokens)))


class DecoderEnsemble(SequenceEnsemble):
    """`logits` is [members, items, steps, classes]. The rest is as for `DecoderSteps`.

    Every member must have been fed `tokens`, so that their steps answer the same questions.
    """

    def __init__(
        self,
        logits: Any,
        lengths: Any = None,
        *,
        end: int | Sequence[int] | Array | None,
        tokens: Any,
        count_end: bool = True,
        alphabet: Spelling | None = None,
        scale: Scale | None = None,
    ) -> None:
        if tokens is None:
            raise InputError(
                "an ensemble of decoders needs 'tokens': decode once, "
                "and take every member's logits with those tokens fed to it"
            )
        steps = partial(DecoderSteps, end=end, count_end=count_end, alphabet=alphabet, scale=scale)
        super().__init__(each_member(logits, partial(steps, lengths=lengths, tokens=tokens)))


def _likeliest_outputs(
    logits: Any, lengths: Any, frames: partial[CtcFrames]
) -> list[tuple[int, ...]]:
    """Members write a character at different frames, so their mean frames may spell nothing."""
    outputs = each_member(logits, lambda values: frames(values, lengths).tokens)
    rivals = [sorted(set(map(tuple, each))) for each in zip(*outputs, strict=True)]
    counts = np.array([len(each) for each in rivals])
    members = each_member(logits, partial(sequence_rows, lengths=lengths))
    chances = np.full((len(rivals), counts.max()), -np.inf)
    for turn in range(counts.max() if counts.max() > 1 else 0):
        disputed = np.flatnonzero(counts > max(turn, 1))
        own, tokens = members[0][1].take(disputed), [rivals[item][turn] for item in disputed]
        chances[disputed, turn] = log_mean_probability(
            [
                frames(rows[own.places()], own.lengths, tokens=tokens).log_confidence()
                for rows, _ in members
            ]
        )
    return [each[best] for each, best in zip(rivals, chances.argmax(axis=1), strict=True)]
