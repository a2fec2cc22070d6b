"""The two ways from encoded frames to text."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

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

    def begin(self, frames: Tensor, lengths: Lengths = None) -> tuple[Memory, State]:
        keys = 2 * self.key(frames)
        zeros = keys.new_zeros(len(frames), 1, keys.shape[-1])
        present = None if lengths is None else within(lengths, keys.shape[1])[:, None, :, None]
        return (frames[:, None], keys[:, None], present), (zeros, zeros)

    def step(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        state = self._advance(memory, state, self.embed(fed))
        return self.classify(state[0]), state

    def forced(self, frames: Tensor, fed: Tensor, lengths: Lengths = None) -> Tensor:
        memory, state = self.begin(frames, lengths)
        steps = []
        for embedded in self.embed(fed).split(1, 1):
            state = self._advance(memory, state, embedded)
            steps.append(state[0])
        return self.classify(torch.cat(steps, 1))

    def _advance(self, memory: Memory, state: State, embedded: Tensor) -> State:
        (frames, keys, present), (hidden, cell) = memory, state
        # tanh(x) is 2 sigmoid(2x) - 1, a CPU is far faster at sigmoid, and softmax ignores the 1.
        energy = 2 * self.score(keys.add(self.query(hidden)[:, :, None], alpha=2).sigmoid_())
        if present is not None:
            energy = energy.where(present, -torch.inf)
        glimpse = (energy.softmax(2).to(frames.dtype) * frames).sum(2)
        gates = self.gates(torch.cat([glimpse, hidden], 2)) + embedded
        admit, keep, candidate, show = gates.chunk(4, 2)
        cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
        return show.sigmoid() * cell.tanh(), cell
