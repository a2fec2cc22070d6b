"""The strings that a model nearly wrote, found in its logits without running it again."""

import torch
from torch import Tensor
from torch.nn import functional

from seqcal.models.outputs import Output, StepOutput
from seqcal.models.strings import collapsed, cut_at_end, needed_width, to_width

CHANGES = 16
BOUND = 100.0
"""For the logarithm of what a model rules out, since a sign must be finite."""


def near_paths(output: Output, strings: Tensor) -> tuple[Tensor, Tensor]:
    """The path that was read, and the likeliest that differ from it at one step or frame.

    Gives what they spell, as [samples, paths, tokens], and each one's log-odds against the first.
    A decoder's later steps are taken to stay as they were. Under CTC, paths may spell the same.
    """
    scores, present = output.log_softmax.clamp(min=-BOUND), output.supervised(strings)
    stepwise = isinstance(output, StepOutput)
    path = to_width(strings, scores.shape[1]) if stepwise else scores.argmax(2) * present
    odds = (scores - scores.gather(2, path[..., None])).scatter(2, path[..., None], -torch.inf)
    odds = odds.where(present[..., None], -torch.inf).flatten(1)
    odds, picked = odds.topk(min(CHANGES, odds.shape[1]))

    places, classes = picked[..., None] // scores.shape[2], picked[..., None] % scores.shape[2]
    changed = path[:, None].expand(-1, picked.shape[1], -1).scatter(2, places, classes)
    paths = functional.pad(torch.cat([path[:, None], changed], 1), (0, 1))
    spelt = cut_at_end(paths) if stepwise else collapsed(paths)
    return to_width(spelt, needed_width(spelt, strings)), functional.pad(odds, (1, 0))
