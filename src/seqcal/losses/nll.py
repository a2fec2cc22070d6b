"""The negative log-likelihood: ordinary training, and the control for every other method."""

from torch import Tensor, nn

from seqcal.models.outputs import Output


class NLL(nn.Module):
    def forward(self, output: Output, labels: Tensor) -> Tensor:
        return output.nll(labels)
