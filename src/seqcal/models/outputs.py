"""What a head returns: scores that define a probability over strings.

Losses, miners and calibrators use only `Output`, so each is written once for both heads.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional

from seqcal.models.strings import lengths, needed_width, to_width


@dataclass(frozen=True)
class Output(ABC):
    logits: Tensor
    """[samples, positions, classes]. Class 0 is the end token or the blank."""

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

    def log_confidence(self, strings: Tensor, end_token: bool = True) -> Tensor:
        return -self.surprise(strings)

    def nll(self, labels: Tensor) -> Tensor:
        return self.per_token(self.surprise(labels), labels)


class StepOutput(Output):
    """An attention decoder's steps. Step t scores a string's token t, and then its end token."""

    def list_surprise(self, strings: Tensor) -> Tensor:
        strings = self._aligned(strings)
        scores = self.log_softmax.gather(2, strings.transpose(1, 2)).transpose(1, 2)
        return -scores.where(self._through_end(strings), 0).sum(-1)

    def per_token(self, surprise: Tensor, strings: Tensor, counted: Tensor | None = None) -> Tensor:
        counted = torch.ones_like(surprise, dtype=torch.bool) if counted is None else counted
        tokens = ((lengths(strings) + 1) * counted).sum(-1)
        return surprise.where(counted, 0).sum(-1) / tokens.clamp(min=1)

    def supervised(self, labels: Tensor) -> Tensor:
        return self._through_end(self._aligned(labels))

    def greedy(self) -> Tensor:
        best = self.logits.argmax(-1)
        best[:, -1] = 0  # a decoder that runs out of steps has to end
        return best * (best != 0).cumprod(1)

    def log_confidence(self, strings: Tensor, end_token: bool = True) -> Tensor:
        if end_token:
            return -self.surprise(strings)
        strings = self._aligned(strings)
        scores = self.log_softmax.gather(2, strings[..., None])[..., 0]
        return scores.where(strings != 0, 0).sum(-1).where(strings[:, 0] != 0, -torch.inf)

    def _aligned(self, strings: Tensor) -> Tensor:
        steps = self.logits.shape[1]
        if strings.shape[-1] != steps and (needed := needed_width(strings)) > steps:
            raise ValueError(f"these strings need {needed} decoder steps, and only {steps} ran")
        return to_width(strings, steps)

    @staticmethod
    def _through_end(strings: Tensor) -> Tensor:
        steps = torch.arange(strings.shape[-1], device=strings.device)
        return steps <= lengths(strings)[..., None]


class FrameOutput(Output):
    """CTC frames. A string's probability is the sum over all of its alignments."""

    def list_surprise(self, strings: Tensor) -> Tensor:
        samples, listed, _ = strings.shape
        frames = self.logits.shape[1]
        flat = strings.flatten(0, 1)
        sizes = lengths(flat)
        surprise = functional.ctc_loss(
            self.log_softmax.repeat_interleave(listed, 0).transpose(0, 1),
            flat,
            torch.full_like(sizes, frames),
            sizes,
            reduction="none",
            zero_infinity=True,  # or else one impossible string makes every gradient NaN
        )
        repeats = ((flat[:, 1:] == flat[:, :-1]) & (flat[:, 1:] != 0)).sum(-1)
        possible = sizes + repeats <= frames
        return surprise.clamp(min=0).where(possible, torch.inf).view(samples, listed)

    def per_token(self, surprise: Tensor, strings: Tensor, counted: Tensor | None = None) -> Tensor:
        counted = torch.ones_like(surprise, dtype=torch.bool) if counted is None else counted
        each = surprise.where(counted & ~surprise.isinf(), 0) / lengths(strings).clamp(min=1)
        return each.sum(-1) / counted.sum(-1).clamp(min=1)

    def supervised(self, labels: Tensor) -> Tensor:
        return torch.ones_like(self.logits[..., 0], dtype=torch.bool)

    def greedy(self) -> Tensor:
        best = functional.pad(self.logits.argmax(-1), (0, 1))
        best = best * (best != best.roll(1, dims=1))
        return best.gather(1, (best == 0).to(torch.uint8).argsort(dim=1, stable=True))
