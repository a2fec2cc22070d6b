"""The Brier score."""

from torch import Tensor, nn

from seqcal.models.outputs import StepOutput


class Brier(nn.Module):
    """The squared distance from each step's probabilities to its one-hot target."""

    def forward(self, output: StepOutput, labels: Tensor) -> Tensor:
        squares = (2 * output.log_softmax).exp().sum(-1)
        return output.mean(squares - 2 * output.target_scores(labels).exp() + 1, labels)
