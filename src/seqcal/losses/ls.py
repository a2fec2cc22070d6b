"""Label smoothing (Szegedy et al.)."""

from torch import Tensor, nn

from seqcal.models.outputs import Output


class LabelSmoothing(nn.Module):
    """Spreads the share `alpha` of each step's or frame's target evenly over all classes."""

    def __init__(self, alpha: float) -> None:
        super().__init__()
        self.alpha = alpha

    def forward(self, output: Output, labels: Tensor) -> Tensor:
        towards_uniform = -output.mean(output.log_softmax.mean(-1), labels)
        return (1 - self.alpha) * output.nll(labels) + self.alpha * towards_uniform
