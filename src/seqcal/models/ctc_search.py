"""Finds the most probable strings under CTC frames."""

from typing import NamedTuple

import torch
from torch import Tensor

from seqcal.models.outputs import FrameOutput
from seqcal.models.strings import needed_width, to_width

HASH_MULTIPLIER = 0x5851F42D4C957F2D  # odd, so that multiplying modulo 2**64 loses nothing


class _Beams(NamedTuple):
    """Prefixes, as [samples, beams] tensors. A beam whose probability is 0 is unused."""

    ending_in_blank: Tensor
    ending_in_symbol: Tensor
    last: Tensor
    length: Tensor
    key: Tensor
    parent_key: Tensor
    tokens: Tensor


def best_ctc_strings(output: FrameOutput, count: int) -> tuple[Tensor, Tensor]:
    """The `count` best strings of each sample and their exact log-probabilities, best first.

    A prefix beam search proposes twice as many, since its own sums leave out pruned alignments.
    """
    scores = output.log_softmax
    beams = _start(scores, 2 * count)
    likely = scores[..., 1:].topk(min(count, scores.shape[-1] - 1)).indices + 1
    for at in range(scores.shape[1]):
        beams = _advance(beams, scores[:, at], likely[:, at], output.present[:, at, None])

    strings = to_width(beams.tokens, needed_width(beams.tokens))
    used = beams.ending_in_blank + beams.ending_in_symbol > 0
    scores, order = (-output.list_surprise(strings)).where(used, -torch.inf).topk(count)
    return strings.take_along_dim(order[..., None], 1), scores


def _start(scores: Tensor, width: int) -> _Beams:
    samples, frames, _ = scores.shape
    nothing = scores.new_zeros(samples, width, dtype=torch.float64)
    empty_prefix = nothing.clone()
    empty_prefix[:, 0] = 1
    zeros = nothing.long()
    tokens = zeros.new_zeros(samples, width, frames + 1)
    return _Beams(empty_prefix, nothing, zeros, zeros, zeros + 1, zeros, tokens)


def _advance(beams: _Beams, frame: Tensor, symbols: Tensor, present: Tensor) -> _Beams:
    """Each prefix stays as it is or grows by one of `symbols`, and the most probable survive."""
    width = beams.key.shape[1]
    total = beams.ending_in_blank + beams.ending_in_symbol
    used = total > 0

    def probability(tokens: Tensor) -> Tensor:
        """Padding is a certain blank, which changes no string's probability."""
        return frame.gather(1, tokens).double().exp().where(present, tokens == 0)

    def open_to(symbol: Tensor) -> Tensor:
        """[samples, beams, symbols]: a repeated symbol needs a blank before it."""
        repeated = beams.last[:, :, None] == symbol[:, None, :]
        return torch.where(repeated, beams.ending_in_blank[..., None], total[..., None])

    # Where a beam's parent is in the search too, its growth joins that beam.
    is_parent = (beams.key[:, :, None] == beams.parent_key[:, None, :]) & used[:, None, :]
    from_parent = (open_to(beams.last) * is_parent).sum(1)
    stay_blank = total * probability(torch.zeros_like(symbols[:, :1]))
    stay_symbol = (beams.ending_in_symbol + from_parent) * probability(beams.last)
    joined = is_parent.float() @ (beams.last[:, :, None] == symbols[:, None, :]).float()
    grown = open_to(symbols) * probability(symbols)[:, None, :] * (joined == 0)

    best, picked = torch.cat([stay_blank + stay_symbol, grown.flatten(1)], 1).topk(width)
    grew = picked >= width
    growth = (picked - width).clamp(min=0)
    source = torch.where(grew, growth // symbols.shape[1], picked)
    symbol = symbols.gather(1, growth % symbols.shape[1]) * grew
    length, key = beams.length.gather(1, source), beams.key.gather(1, source)
    tokens = beams.tokens.gather(1, source[..., None].expand_as(beams.tokens))
    scale = best[:, :1]  # only ratios matter, and a long product would underflow
    return _Beams(
        ending_in_blank=stay_blank.gather(1, source) * ~grew / scale,
        ending_in_symbol=torch.where(grew, best, stay_symbol.gather(1, source)) / scale,
        last=torch.where(grew, symbol, beams.last.gather(1, source)),
        length=length + grew,
        key=torch.where(grew, key * HASH_MULTIPLIER + symbol, key),
        parent_key=torch.where(grew, key, beams.parent_key.gather(1, source)),
        tokens=tokens.scatter_(2, length[..., None], symbol[..., None]),
    )
