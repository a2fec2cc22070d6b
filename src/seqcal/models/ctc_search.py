"""Finds the most probable strings under CTC frames."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from seqcal.models.outputs import FrameOutput
from seqcal.models.strings import to_width

HASH_MULTIPLIER = 0x5851F42D4C957F2D  # odd, so that multiplying modulo 2**64 loses nothing


class _Beams(NamedTuple):
    """Prefixes, best first, as [beams, samples]. A beam whose probability is 0 is unused.

    Samples come last, since torch vectorises only along that axis, and the others are short.
    """

    ending_in_blank: Tensor
    ending_in_symbol: Tensor
    last: Tensor
    key: Tensor
    parent_key: Tensor


class _Choices(NamedTuple):
    """What a frame can do: keep a beam, as rank 0, or add its symbol of that rank to one."""

    beam: Tensor
    rank: Tensor


def best_ctc_strings(output: FrameOutput, count: int) -> tuple[Tensor, Tensor]:
    """The `count` best strings of each sample and their exact log-probabilities, best first.

    A prefix beam search proposes twice as many, since its own sums leave out pruned alignments.
    """
    scores, width = output.log_softmax, 2 * count
    likely = scores[..., 1:].topk(min(count, scores.shape[-1] - 1)).indices + 1
    symbols = to_width(likely, likely.shape[2] + 1).roll(1, 2).permute(1, 2, 0).contiguous()
    beams, choices = _start(scores, width), _choices(width, likely.shape[2], scores.device)
    trail = []
    for frame in zip(scores.permute(1, 2, 0), symbols, output.present.T, strict=True):
        beams, source, symbol = _advance(beams, choices, *frame)
        trail.append((source, symbol))

    strings = _traced(trail)
    used = (beams.ending_in_blank + beams.ending_in_symbol).T > 0
    scores, order = (-output.list_surprise(strings)).where(used, -torch.inf).topk(count)
    return strings.gather(1, order[..., None].expand(-1, -1, strings.shape[2])), scores


def _start(scores: Tensor, width: int) -> _Beams:
    nothing = scores.new_zeros(width, len(scores), dtype=torch.float64)
    empty_prefix = nothing.clone()
    empty_prefix[0] = 1
    zeros = nothing.long()
    return _Beams(empty_prefix, nothing, zeros, empty_prefix.long(), zeros - 1)


def _choices(width: int, ranks: int, device: torch.device) -> _Choices:
    """Leaves out a growth that a whole beam of others beats, by both their prefix and symbol.

    One symbol may not count, since it repeats a prefix's last.
    """
    pairs = [
        (beam, rank)
        for rank in range(ranks + 1)
        for beam in range(width)
        if (beam + 1) * (rank - 1) <= width
    ]
    return _Choices(*torch.tensor(pairs, device=device).T.contiguous())


def _advance(
    beams: _Beams, choices: _Choices, frame: Tensor, symbols: Tensor, present: Tensor
) -> tuple[_Beams, Tensor, Tensor]:
    """The most probable choices survive. Also gives the beam that each continues, and its symbol.

    `symbols` are the blank and then the frame's likeliest.
    """
    width, ranks = len(beams.key), len(symbols)
    total = beams.ending_in_blank + beams.ending_in_symbol

    def probability(tokens: Tensor) -> Tensor:
        """Padding is a certain blank, which changes no string's probability."""
        return frame.gather(0, tokens).double().exp_().where(present, tokens == 0)

    def open_to(symbol: Tensor, pick: Callable[[Tensor], Tensor]) -> Tensor:
        """How much of the picked beams can grow by a symbol: a repeated one needs a blank first."""
        return pick(beams.ending_in_blank).where(pick(beams.last) == symbol, pick(total))

    # Where a beam's parent is in the search too, that growth joins the beam, and is no choice.
    parent = _place(beams.parent_key, beams.key)
    row = (parent - 1).clamp_(min=0)
    from_parent = open_to(beams.last, lambda values: values.gather(0, row)).where(parent > 0, 0)
    joined = total.new_zeros((width + 1) * ranks, total.shape[1], dtype=torch.bool)
    joined.scatter_(0, parent * ranks + _place(beams.last, symbols[1:]), True)

    offered = probability(symbols)
    stay_blank = total * offered[0]
    stay_symbol = (beams.ending_in_symbol + from_parent) * probability(beams.last)
    beam, rank = choices.beam[width:], choices.rank[width:]
    grown = open_to(symbols.index_select(0, rank), lambda values: values.index_select(0, beam))
    grown *= offered.index_select(0, rank)
    grown.masked_fill_(joined.index_select(0, (beam + 1) * ranks + rank), 0)

    best, picked = torch.cat([stay_blank + stay_symbol, grown]).topk(width, 0)
    source, symbol = choices.beam.take(picked), symbols.gather(0, choices.rank.take(picked))
    grew, key = picked >= width, beams.key.gather(0, source)
    scale = 1 / best[0]  # only ratios matter, and a long product would underflow
    advanced = _Beams(
        ending_in_blank=stay_blank.gather(0, source).masked_fill_(grew, 0) * scale,
        ending_in_symbol=best.where(grew, stay_symbol.gather(0, source)) * scale,
        last=symbol.where(grew, beams.last.gather(0, source)),
        key=(key * HASH_MULTIPLIER + symbol).where(grew, key).where(best > 0, 0),
        parent_key=key.where(grew, beams.parent_key.gather(0, source)).where(best > 0, -1),
    )
    return advanced, source, symbol


def _place(values: Tensor, among: Tensor) -> Tensor:
    """Where each of `values` is in its sample's `among`, counted from 1, or else 0."""
    places = torch.arange(1, len(among) + 1, dtype=torch.int16, device=among.device)
    return ((among[:, None] == values) * places[:, None, None]).amax(0).long()


def _traced(trail: list[tuple[Tensor, Tensor]]) -> Tensor:
    """[samples, beams, tokens]: what the last beams wrote on their way."""
    beam, written = trail[-1][0], [trail[-1][1]]
    for source, symbol in trail[-2::-1]:
        written.append(symbol.gather(0, beam))
        beam = source.gather(0, beam)
    path = torch.stack(written[::-1])
    places = path.sign().cumsum(0)
    strings = path.new_zeros(int(places[-1].max()) + 2, *beam.shape).scatter_add_(0, places, path)
    return strings[1:].permute(2, 1, 0).contiguous()
