"""Perception and semantic aware sequence regularisation (Peng et al., CVPR 2023)."""

from typing import Literal

import torch
from torch import Tensor, nn

from seqcal.models.outputs import Output
from seqcal.models.strings import Similar, to_width


class PSSR(nn.Module):
    """Also rewards strings that resemble the label, and the more so the harder the sample.

    The reward's weight runs from `alpha * easy`, where the model is sure, to `alpha * hard`.
    `hardness` says of what it must be sure: the target, or its own prediction.
    """

    def __init__(
        self,
        alpha: float,
        easy: float = 0.01,
        hard: float = 1.0,
        hardness: Literal["target", "prediction"] = "target",
    ) -> None:
        super().__init__()
        self.alpha, self.easy, self.hard, self.hardness = alpha, easy, hard, hardness

    def forward(self, output: Output, labels: Tensor, similar: Similar) -> Tensor:
        width = max(labels.shape[-1], similar.strings.shape[-1])
        listed = [to_width(labels[:, None], width), to_width(similar.strings, width)]
        surprises = output.list_surprise(torch.cat(listed, 1))
        surprise = surprises[:, 0]
        fit = output.per_token(surprise[:, None], labels[:, None])
        regulariser = output.per_token(surprises[:, 1:], *similar)
        with torch.no_grad():
            sure = (-surprise).exp() if self.hardness == "target" else _own_confidence(output)
            weight = self.easy + (self.hard - self.easy) * (1 - sure) ** 2
        return (fit + self.alpha * weight * regulariser).mean()


def _own_confidence(output: Output) -> Tensor:
    """As the authors compute it: without the end token, so an empty attention output gets 1."""
    log_confidence = output.log_confidence(output.greedy(), end_token=False)
    return log_confidence.nan_to_num(neginf=0).exp()
