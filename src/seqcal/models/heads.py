"""The two ways from encoded frames to text."""

import torch
from torch import Tensor, nn

from seqcal.models.outputs import FrameOutput, StepOutput


class CtcHead(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.classify = nn.Linear(width, classes)

    def forward(self, frames: Tensor, labels: Tensor | None = None) -> FrameOutput:
        return FrameOutput(self.classify(frames))


class AttentionHead(nn.Module):
    """An LSTM that attends to the frames at each step, and is fed the token before."""

    def __init__(self, width: int, hidden: int, classes: int, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.start_token = classes
        self.key = nn.Linear(width, hidden, bias=False)
        self.query = nn.Linear(hidden, hidden)
        self.score = nn.Linear(hidden, 1, bias=False)
        self.embed = nn.Embedding(classes + 1, 4 * hidden)
        self.gates = nn.Linear(width + hidden, 4 * hidden)
        self.classify = nn.Linear(hidden, classes)
        nn.init.normal_(self.embed.weight, std=0.3)

    def forward(self, frames: Tensor, labels: Tensor | None = None) -> StepOutput:
        """With labels, one teacher-forced step for each of their columns. Without, greedy."""
        keys = 2 * self.key(frames)
        hidden = cell = keys.new_zeros(len(frames), keys.shape[-1])
        token = torch.full((len(frames),), self.start_token, device=frames.device)
        steps = []
        if labels is not None:
            for fed in self.embed(torch.cat([token[:, None], labels[:, :-1]], 1)).unbind(1):
                hidden, cell = self._step(frames, keys, fed, hidden, cell)
                steps.append(hidden)
            return StepOutput(self.classify(torch.stack(steps, 1)))

        ended = torch.zeros_like(token, dtype=torch.bool)
        while len(steps) <= self.max_length and not ended.all():
            hidden, cell = self._step(frames, keys, self.embed(token), hidden, cell)
            steps.append(self.classify(hidden))
            token = steps[-1].argmax(-1)
            ended |= token == 0
        return StepOutput(torch.stack(steps, 1))

    def _step(
        self, frames: Tensor, keys: Tensor, fed: Tensor, hidden: Tensor, cell: Tensor
    ) -> tuple[Tensor, Tensor]:
        # tanh(x) is 2 sigmoid(2x) - 1, a CPU is far faster at sigmoid, and softmax ignores the 1.
        energy = 2 * self.score((keys + 2 * self.query(hidden)[:, None]).sigmoid_())
        glimpse = (energy.softmax(1).to(frames.dtype) * frames).sum(1)
        gates = self.gates(torch.cat([glimpse, hidden], 1)) + fed
        admit, keep, candidate, show = gates.chunk(4, 1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
        return show.sigmoid() * cell.tanh(), cell
