"""Margin-based label smoothing (Liu et al.)."""

from torch import Tensor, nn

from seqcal.models.outputs import Output


class MarginSmoothing(nn.Module):
    """Penalises logits more than `margin` below the largest. `weight` is the paper's lambda."""

    def __init__(self, weight: float, margin: float = 10.0) -> None:
        super().__init__()
        self.weight, self.margin = weight, margin

    def forward(self, output: Output, labels: Tensor) -> Tensor:
        scores = output.log_softmax  # differences between them are those between logits
        excess = (scores.max(-1, keepdim=True).values - self.margin - scores).relu()
        return output.nll(labels) + self.weight * output.mean(excess.mean(-1), labels)
