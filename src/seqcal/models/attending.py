"""An LSTM that attends to frames: one step, and all steps at once with their gradient."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable


class Fixed(NamedTuple):
    """What no step changes. The weights multiply from the right."""

    frames: Tensor
    """[samples, frames, width]"""
    keys: Tensor
    """[samples, frames, hidden]"""
    barred: Tensor
    """[samples, 1, frames]: minus infinity at padding, and otherwise 0."""
    query: Tensor
    score: Tensor
    gates: Tensor
    """The only part that may be in half precision."""


class Step(NamedTuple):
    """The new state, and the values on the way to it, each as [samples, beams, ...]."""

    hidden: Tensor
    cell: Tensor
    query: Tensor
    attention: Tensor
    seen: Tensor
    gates: Tensor
    kept: Tensor
    candidate: Tensor
    shown: Tensor


def advance(fixed: Fixed, hidden: Tensor, cell: Tensor, embedded: Tensor) -> Step:
    query = hidden @ fixed.query
    attention = (_match(fixed, query) @ fixed.score + fixed.barred).softmax(2)
    seen = torch.cat([attention.bmm(fixed.frames), hidden], 2).to(fixed.gates.dtype)
    sums = embedded + seen @ fixed.gates
    gates = sums.sigmoid()
    admit, keep, _, show = gates.chunk(4, 2)
    kept, candidate = keep * cell, sums.chunk(4, 2)[2].contiguous().tanh()
    cell = kept.addcmul(admit, candidate)
    shown = cell.tanh()
    return Step(show * shown, cell, query, attention, seen, gates, kept, candidate, shown)


def _match(fixed: Fixed, query: Tensor) -> Tensor:
    """[samples, beams, frames, hidden]. Computing it again costs less than fetching it."""
    return (fixed.keys[:, None] + query[:, :, None]).sigmoid_()


class Unrolled(torch.autograd.Function):
    """From [steps, samples, 1, gates] embeddings and `Fixed`'s parts to each step's hidden state.

    Autograd would add to the gradients of the weights and the frames at every step. Here a step
    only passes the gradient on, and each of those is one product at the end.
    """

    @staticmethod
    def forward(context: Any, embedded: Tensor, *parts: Tensor) -> Tensor:
        fixed, steps = Fixed(*parts), []
        hidden = cell = torch.zeros_like(fixed.keys[:, :1])
        for fed in embedded:
            steps.append(advance(fixed, hidden, cell, fed))
            hidden, cell = steps[-1][:2]
        context.save_for_backward(*parts)
        context.steps = steps
        return torch.cat([step.hidden for step in steps], 1)

    @staticmethod
    @once_differentiable
    def backward(context: Any, by_outputs: Tensor) -> tuple[Tensor | None, ...]:
        """`by_x` is the loss's derivative by x."""
        fixed, steps = Fixed(*context.saved_tensors), context.steps
        width = fixed.frames.shape[2]
        by_keys = torch.zeros_like(fixed.keys)
        by_score = by_hidden = by_cell = torch.zeros_like(fixed.keys[:, :1])
        passed = []
        for step, by_output in zip(steps[::-1], by_outputs.split(1, 1)[::-1], strict=True):
            by_sum, by_cell = _back_through_lstm(step, by_hidden + by_output, by_cell)
            by_sum = by_sum.to(fixed.gates.dtype)
            by_seen = (by_sum @ fixed.gates.T).to(by_cell.dtype)
            by_glimpse, by_hidden = by_seen.tensor_split([width], 2)

            pull = by_glimpse.bmm(fixed.frames.mT).mul_(step.attention)
            by_energy = pull.addcmul(step.attention, pull.sum(2, keepdim=True), value=-1)
            match = _match(fixed, step.query)[:, 0]
            by_score = by_score.baddbmm(by_energy, match)
            slope = match.addcmul_(match, match, value=-1)
            by_keys.addcmul_(by_energy.mT, slope)
            by_query = by_energy.bmm(slope).mul_(fixed.score)
            by_hidden = by_hidden + by_query @ fixed.query.T
            passed.append((by_sum, by_glimpse, by_query, step.attention, step.seen))

        by_sums, by_glimpses, by_queries, attentions, seen = (
            torch.stack(values[::-1]) for values in zip(*passed, strict=True)
        )
        seen = seen.flatten(0, 2).T
        return (
            by_sums,
            attentions[:, :, 0].permute(1, 2, 0) @ by_glimpses[:, :, 0].transpose(0, 1),
            by_keys.mul_(fixed.score),
            None,
            seen[width:] @ by_queries.flatten(0, 2).to(seen.dtype),
            by_score.sum((0, 1)),
            seen @ by_sums.flatten(0, 2),
        )


def _back_through_lstm(step: Step, by_hidden: Tensor, by_cell: Tensor) -> tuple[Tensor, Tensor]:
    """The derivatives by the gates' sums, and by the cell before."""
    admit, keep, _, show = step.gates.chunk(4, 2)
    by_cell = by_cell.addcmul(by_hidden, show.addcmul(step.hidden, step.shown, value=-1))
    admitted = admit * step.candidate
    slopes = (
        admitted.addcmul(admitted, admit, value=-1),
        step.kept.addcmul(step.kept, keep, value=-1),
        admit.addcmul(admitted, step.candidate, value=-1),
        step.hidden.addcmul(step.hidden, show, value=-1),
    )
    by_sum = torch.cat(slopes, 2).mul_(torch.cat([by_cell, by_cell, by_cell, by_hidden], 2))
    return by_sum, by_cell * keep
