"""What a head returns: scores that define a probability over strings.

Losses, miners and calibrators use only `Output`, so each is written once for both heads.
"""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional

from seqcal.models.ctc_sums import fit, log_probabilities
from seqcal.models.strings import (
    collapsed,
    cut_at_end,
    lengths,
    needed_width,
    to_width,
    token_starts,
    within,
)


class Companion(NamedTuple):
    """Another head's output, which trains by plain NLL and takes this share of the loss."""

    output: "Output"
    share: float


@dataclass(frozen=True)
class Output(ABC):
    logits: Tensor
    """[samples, positions, classes]. Class 0 is the end token or the blank."""
    _: KW_ONLY
    companion: Companion | None = None

    @cached_property
    def log_softmax(self) -> Tensor:
        at_least_single = torch.promote_types(self.logits.dtype, torch.float32)
        return self.logits.log_softmax(-1, dtype=at_least_single)

    def tempered(self, temperature: float) -> Self:
        """In float64, since confidences near 1 must stay apart."""
        return replace(self, logits=self.logits.double() / temperature)

    def surprise(self, strings: Tensor) -> Tensor:
        """The negative log-probability of one string a sample."""
        return self.list_surprise(strings[:, None])[:, 0]

    @abstractmethod
    def list_surprise(self, strings: Tensor) -> Tensor:
        """The same for [samples, list, tokens]. Infinite for a string that cannot be written."""

    @abstractmethod
    def per_token(self, surprise: Tensor, strings: Tensor, counted: Tensor | None = None) -> Tensor:
        """Average surprises over their last axis and by length, as is usual for this head."""

    @abstractmethod
    def supervised(self, labels: Tensor) -> Tensor:
        """[samples, positions]: the positions that a loss acts on."""

    @abstractmethod
    def greedy(self) -> Tensor:
        """The string that the best class at each position spells."""

    @abstractmethod
    def greedy_probabilities(self) -> Tensor:
        """The probability with which each token of `greedy()` was written."""

    def mean(self, values: Tensor, labels: Tensor) -> Tensor:
        """Average a value for each position over those that a loss acts on."""
        supervised = self.supervised(labels)
        return values.where(supervised, 0).sum() / supervised.sum()

    def log_confidence(self, strings: Tensor, end_token: bool = True) -> Tensor:
        return -self.surprise(strings)

    def nll(self, labels: Tensor) -> Tensor:
        return self.per_token(self.surprise(labels), labels)


class StepOutput(Output):
    """An attention decoder's steps. Step t scores a string's token t, and then its end token."""

    def list_surprise(self, strings: Tensor) -> Tensor:
        strings = self.targets(strings)
        scores = self.log_softmax.gather(2, strings.transpose(1, 2)).transpose(1, 2)
        return -scores.where(self._through_end(strings), 0).sum(-1)

    def per_token(self, surprise: Tensor, strings: Tensor, counted: Tensor | None = None) -> Tensor:
        counted = torch.ones_like(surprise, dtype=torch.bool) if counted is None else counted
        tokens = ((lengths(strings) + 1) * counted).sum(-1)
        return surprise.where(counted, 0).sum(-1) / tokens.clamp(min=1)

    def supervised(self, labels: Tensor) -> Tensor:
        return self._through_end(self.targets(labels))

    def greedy(self) -> Tensor:
        best = self.logits.argmax(-1)
        best[:, -1] = 0  # a decoder that runs out of steps has to end
        return cut_at_end(best)

    def log_confidence(self, strings: Tensor, end_token: bool = True) -> Tensor:
        if end_token:
            return -self.surprise(strings)
        strings = self.targets(strings)
        return (
            self.target_scores(strings)
            .where(strings != 0, 0)
            .sum(-1)
            .where(strings[:, 0] != 0, -torch.inf)
        )

    def greedy_probabilities(self) -> Tensor:
        return self.target_scores(self.greedy()).exp()

    def target_scores(self, strings: Tensor) -> Tensor:
        """[samples, steps]: the log-probability of each step's target."""
        return self.log_softmax.gather(2, self.targets(strings)[..., None])[..., 0]

    def targets(self, strings: Tensor) -> Tensor:
        """The strings with exactly one token for each step."""
        steps = self.logits.shape[1]
        if strings.shape[-1] != steps and (needed := needed_width(strings)) > steps:
            raise ValueError(f"these strings need {needed} decoder steps, and only {steps} ran")
        return to_width(strings, steps)

    @staticmethod
    def _through_end(strings: Tensor) -> Tensor:
        return within(lengths(strings) + 1, strings.shape[-1])


@dataclass(frozen=True)
class FrameOutput(Output):
    """CTC frames. A string's probability is the sum over all of its alignments."""

    lengths: Tensor | None = None
    """How many of each sample's frames are not padding. None: all."""

    @cached_property
    def present(self) -> Tensor:
        """[samples, frames]: False at padding."""
        if self.lengths is None:
            return torch.ones_like(self.logits[..., 0], dtype=torch.bool)
        return within(self.lengths, self.logits.shape[1])

    def list_surprise(self, strings: Tensor) -> Tensor:
        return log_probabilities(self.log_softmax, strings, self.present).neg().clamp(min=0)

    def can_write(self, strings: Tensor) -> Tensor:
        return fit(strings, self.present)

    def per_token(self, surprise: Tensor, strings: Tensor, counted: Tensor | None = None) -> Tensor:
        counted = torch.ones_like(surprise, dtype=torch.bool) if counted is None else counted
        each = surprise.where(counted & ~surprise.isinf(), 0) / lengths(strings).clamp(min=1)
        return each.sum(-1) / counted.sum(-1).clamp(min=1)

    def supervised(self, labels: Tensor) -> Tensor:
        return self.present

    def greedy(self) -> Tensor:
        return collapsed(self._best_path())

    def greedy_probabilities(self) -> Tensor:
        """A token that lasts several frames counts with its best."""
        place = (token_starts(self._best_path()).cumsum(1) - 1).clamp(min=0)
        scores, best = self.log_softmax.max(-1)
        peaks = scores.exp() * ((best != 0) & self.present)
        return peaks.new_zeros(place.shape).scatter_reduce(1, place[:, :-1], peaks, "amax")

    def _best_path(self) -> Tensor:
        """Each frame's best class, with blanks for the padding and for one frame more."""
        return functional.pad(self.logits.argmax(-1) * self.present, (0, 1))
