"""Entropy regularisation, or the confidence penalty (Pereyra et al.)."""

from torch import Tensor, nn

from seqcal.models.outputs import Output


class EntropyRegularisation(nn.Module):
    """Rewards the entropy of each step or frame, in nats, with the weight `beta`."""

    def __init__(self, beta: float) -> None:
        super().__init__()
        self.beta = beta

    def forward(self, output: Output, labels: Tensor) -> Tensor:
        entropy = -(output.log_softmax.exp() * output.log_softmax).sum(-1)
        return output.nll(labels) - self.beta * output.mean(entropy, labels)
