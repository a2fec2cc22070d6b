"""Multi-class difference of confidence and accuracy (Hebbalaguppe et al.)."""

from torch import Tensor, nn

from seqcal.losses.fl import Focal
from seqcal.models.outputs import StepOutput


class MDCA(nn.Module):
    """Focal loss, plus the gap between each class's mean probability and its share of the batch."""

    def __init__(self, beta: float, gamma: float) -> None:
        super().__init__()
        self.beta, self.focal = beta, Focal(gamma)

    def forward(self, output: StepOutput, labels: Tensor) -> Tensor:
        supervised = output.supervised(labels).flatten()
        shares = supervised.to(output.log_softmax.dtype) / supervised.sum()
        mean_probabilities = shares @ output.log_softmax.exp().flatten(0, 1)
        gaps = mean_probabilities.index_add(0, output.targets(labels).flatten(), -shares)
        return self.focal(output, labels) + self.beta * gaps.abs().mean()
