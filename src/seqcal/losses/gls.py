"""Graduated label smoothing (Wang et al.)."""

import torch
from torch import Tensor, nn

from seqcal.models.outputs import StepOutput

UNSURE, SURE = 0.3, 0.7


class GraduatedSmoothing(nn.Module):
    """Smooths a step by `high` where the model is sure, not at all where unsure, else `middle`."""

    def __init__(self, middle: float = 0.005, high: float = 0.015) -> None:
        super().__init__()
        self.middle, self.high = middle, high

    def forward(self, output: StepOutput, labels: Tensor) -> Tensor:
        confidence = output.log_softmax.detach().amax(-1).exp()
        alpha = torch.where(confidence >= SURE, self.high, self.middle * (confidence > UNSURE))
        smoothed = (1 - alpha) * output.target_scores(labels) + alpha * output.log_softmax.mean(-1)
        return -output.mean(smoothed, labels)
