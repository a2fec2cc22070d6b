"""The two ways from encoded frames to text."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

from seqcal.models.attending import Fixed, Unrolled, advance
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import within

Lengths = Tensor | None
"""How many of each sample's frames are not padding. None: all."""
Memory = tuple[Any, ...]
"""What a decoder computes once from the frames. All beams of a sample share it."""
State = tuple[Tensor, ...]
"""What a decoder carries from step to step, each as [samples, beams, ...]."""


class CtcHead(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.classify = nn.Linear(width, classes)

    def forward(
        self, frames: Tensor, labels: Tensor | None = None, lengths: Lengths = None
    ) -> FrameOutput:
        return FrameOutput(self.classify(frames), lengths=lengths)


class StepHead(nn.Module, ABC):
    """Writes a token at a time, and is fed the token before."""

    def __init__(self, classes: int, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.start_token = classes

    @abstractmethod
    def begin(self, frames: Tensor, lengths: Lengths = None) -> tuple[Memory, State]:
        """The state before the first step, with one beam."""

    @abstractmethod
    def step(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        """From [samples, beams] tokens to [samples, beams, classes] logits."""

    @abstractmethod
    def forced(self, frames: Tensor, fed: Tensor, lengths: Lengths = None) -> Tensor:
        """From [samples, steps] tokens to [samples, steps, classes] logits."""

    def start(self, frames: Tensor) -> Tensor:
        """[samples, 1]: the token that is fed first."""
        return torch.full((len(frames), 1), self.start_token, device=frames.device)

    def forward(
        self, frames: Tensor, labels: Tensor | None = None, lengths: Lengths = None
    ) -> StepOutput:
        """With labels, one teacher-forced step for each of their columns. Without, greedy."""
        token = self.start(frames)
        if labels is not None:
            return StepOutput(self.forced(frames, torch.cat([token, labels[:, :-1]], 1), lengths))

        memory, state = self.begin(frames, lengths)
        ended = torch.zeros_like(token, dtype=torch.bool)
        steps: list[Tensor] = []
        while len(steps) <= self.max_length and not ended.all():
            logits, state = self.step(memory, state, token)
            steps.append(logits)
            token = logits.argmax(-1)
            ended |= token == 0
        return StepOutput(torch.cat(steps, 1))


class AttentionHead(StepHead):
    """An LSTM that attends to the frames at each step."""

    def __init__(self, width: int, hidden: int, classes: int, max_length: int) -> None:
        super().__init__(classes, max_length)
        self.key = nn.Linear(width, hidden, bias=False)
        self.query = nn.Linear(hidden, hidden)
        self.score = nn.Linear(hidden, 1, bias=False)
        self.embed = nn.Embedding(classes + 1, 4 * hidden)
        self.gates = nn.Linear(width + hidden, 4 * hidden)
        self.classify = nn.Linear(hidden, classes)
        nn.init.normal_(self.embed.weight, std=0.3)

    def begin(self, frames: Tensor, lengths: Lengths = None) -> tuple[Fixed, State]:
        projected = self.key(frames)
        # tanh(x) is 2 sigmoid(2x) - 1, a CPU is far faster at sigmoid, and softmax ignores the 1.
        keys = (2 * self.query.bias).add(projected, alpha=2)
        barred = keys.new_zeros(len(keys), 1, keys.shape[1])
        if lengths is not None:
            barred = barred.where(within(lengths, keys.shape[1])[:, None], -torch.inf)
        gates = self.gates.weight.to(projected.dtype).T
        weights = 2 * self.query.weight.T, 2 * self.score.weight[0], gates
        zeros = torch.zeros_like(keys[:, :1])
        return Fixed(frames.to(keys.dtype), keys, barred, *weights), (zeros, zeros)

    def step(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        hidden, cell = state
        with _full_precision(fed):
            step = advance(Fixed(*memory), hidden, cell, self.embed(fed) + self.gates.bias)
        return self.classify(step.hidden), (step.hidden, step.cell)

    def forced(self, frames: Tensor, fed: Tensor, lengths: Lengths = None) -> Tensor:
        fixed, _ = self.begin(frames, lengths)
        with _full_precision(fed):
            hidden = Unrolled.apply(self.embed(fed.T[..., None]) + self.gates.bias, *fixed)
        return self.classify(hidden)


def _full_precision(tensor: Tensor) -> torch.autocast:
    """Most of a step is too small to gain from half precision what the casts cost."""
    return torch.autocast(tensor.device.type, enabled=False)
