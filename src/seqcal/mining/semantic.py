"""Strings that a language model would accept in place of a label."""

import torch
from torch import Tensor

from seqcal.models.outputs import StepOutput


def best_cloze_strings(output: StepOutput, labels: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The `count` best strings as long as each label, and their log-probabilities, best first.

    Positions are independent, so a beam of `count` is exact.
    """
    inside = (labels != 0)[..., None]
    is_end = torch.arange(output.logits.shape[-1], device=labels.device) == 0
    allowed = output.log_softmax.where(inside, 0).masked_fill(inside == is_end, -torch.inf)
    scores, symbols = allowed.topk(min(count, allowed.shape[-1]))

    totals = scores.new_full((len(labels), count), -torch.inf)
    totals[:, 0] = 0
    strings = labels.new_zeros(len(labels), count, labels.shape[1])
    for place in range(labels.shape[1]):
        totals, picked = (totals[:, :, None] + scores[:, None, place]).flatten(1).topk(count)
        strings = strings.take_along_dim((picked // scores.shape[-1])[..., None], 1)
        strings[..., place] = symbols[:, place].gather(1, picked % scores.shape[-1])
    return strings, totals
