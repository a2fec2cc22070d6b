"""The log-probability of strings under CTC frames: the sum over their alignments.

Each function takes [samples, frames, classes] log-probabilities, [samples, list, tokens] strings
and which frames are present. A string that does not fit its frames gets no gradient.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional

from seqcal.models.strings import lengths, within

# A sweep works on plain float64 probabilities. Above this, what underflowed in it cannot matter.
LEAST_SWEPT = -650.0
# In place of minus infinity, from which the kernel would make NaN, or a loss of 0.
MASKED = -1e4


def log_probabilities(scores: Tensor, strings: Tensor, present: Tensor) -> Tensor:
    if scores.is_cpu:
        totals = by_sweep(scores, strings, present)
        if ((totals > LEAST_SWEPT) | ~fit(strings, present)).all():
            return totals
    return by_kernel(scores, strings, present)


def fit(strings: Tensor, present: Tensor) -> Tensor:
    """[samples, list]: whether there is a frame for each token, and a blank between twins."""
    repeats = ((strings[..., 1:] == strings[..., :-1]) & (strings[..., 1:] != 0)).sum(-1)
    return lengths(strings) + repeats <= present.sum(1, keepdim=True)


def by_kernel(scores: Tensor, strings: Tensor, present: Tensor) -> Tensor:
    """With torch's `ctc_loss`, which a GPU runs in one launch, and a CPU a number at a time."""
    samples, listed, width = strings.shape
    frames = scores.shape[1]
    flat = strings.flatten(0, 1)
    flat_present = present.repeat_interleave(listed, 0)
    # A string's alignments hold only blanks and its own tokens, so each gets an alphabet of
    # just those, and the cost does not grow with the classes. ctc_loss wants it normalised.
    alphabets = functional.pad(strings, (1, 0)).view(samples, 1, -1)
    own = scores.gather(2, alphabets.expand(-1, frames, -1)).clamp(min=MASKED)
    own = own.transpose(0, 1).reshape(frames, -1, width + 1)
    normalised = own.log_softmax(-1)
    first_places = (flat[:, :, None] == flat[:, None, :]).to(torch.uint8).argmax(-1)
    surprise = functional.ctc_loss(
        normalised,
        first_places + 1,
        flat_present.sum(1),
        lengths(flat),
        reduction="none",
        zero_infinity=True,  # or else one impossible string makes every gradient NaN
    )
    total = (own[..., 0] - normalised[..., 0]).where(flat_present.T, 0).sum(0) - surprise
    return total.view(samples, listed).where(fit(strings, present), -torch.inf)


def by_sweep(scores: Tensor, strings: Tensor, present: Tensor) -> Tensor:
    """With all strings end to end, so that a frame is a few vector operations, with no padding."""
    return _Sweep.apply(scores, strings, present)


class _Sweep(torch.autograd.Function):
    """The forward-backward algorithm, on a line of strings that are each closed by a 0.

    A slot of the line stands for its token and for the blank before that.
    """

    @staticmethod
    def forward(context: Any, scores: Tensor, strings: Tensor, present: Tensor) -> Tensor:
        _, frames, classes = scores.shape
        flat = functional.pad(strings.flatten(0, 1), (0, 1))
        owners, places = within(lengths(flat) + 1, flat.shape[1]).nonzero().T
        tokens, samples = flat[owners, places], owners // strings.shape[1]
        ends, fresh = tokens == 0, (tokens != tokens.roll(1)).double()

        # Padding is a certain blank, and nothing writes the 0 that closes a string.
        sources = samples * frames * classes + tokens + torch.arange(frames)[:, None] * classes
        written = scores.take(sources).double().exp_().mul_((~ends).double())
        if not present.all():
            written *= present.T[:, samples]
        blanks = scores[..., 0].where(present, 0).T.double().exp()
        blanks = blanks.contiguous().gather(1, samples.expand(frames, -1))

        held = written.new_empty(frames + 1, len(tokens) + 1)
        held[0] = held[:, 0] = 0
        in_token, in_previous = held[:, 1:].unbind(), held[:, :-1].unbind()
        in_blank = (places == 0).double()
        for at, (token, blank) in enumerate(zip(written, blanks, strict=True)):
            arriving = (in_token[at] + in_blank).addcmul_(in_previous[at], fresh)
            torch.mul(arriving, token, out=in_token[at + 1])
            in_blank.add_(in_previous[at]).mul_(blank)
        totals = (in_blank + in_previous[-1])[ends]

        context.save_for_backward(sources, ends, fresh, written, blanks, held, totals, present)
        context.shape = scores.shape
        return totals.log().view(strings.shape[:2]).to(scores.dtype)

    @staticmethod
    @once_differentiable
    def backward(context: Any, by_logs: Tensor) -> tuple[Tensor | None, ...]:
        """`by_x` is the loss's derivative by x."""
        sources, ends, fresh, written, blanks, held, totals, present = context.saved_tensors
        by_logs = by_logs.where(totals.view_as(by_logs) > 0, 0)
        by_blank = torch.zeros_like(fresh)
        by_blank[ends] = (by_logs.flatten() / totals).where(totals > 0, 0)
        by_held = torch.empty_like(held)
        by_held[:, -1], by_held[-1, :-1] = 0, by_blank
        by_token, by_previous = by_held[:, 1:].unbind(), by_held[:, :-1].unbind()
        for at, (token, blank) in [*enumerate(zip(written, blanks, strict=True))][::-1]:
            by_arriving = by_token[at + 1] * token
            torch.addcmul(by_blank.mul_(blank), by_arriving, fresh, out=by_previous[at])
            by_token[at].add_(by_arriving)
            by_blank += by_arriving

        by_scores = by_logs.new_zeros(context.shape)
        by_written = (by_held[1:, 1:] * held[1:, 1:]).to(by_logs.dtype)
        by_scores.view(-1).scatter_add_(0, sources.flatten(), by_written.flatten())
        # An alignment that writes no token at a frame has a blank there.
        by_scores[..., 0] = by_logs.sum(1, keepdim=True) * present - by_scores.sum(2)
        return by_scores, None, None
