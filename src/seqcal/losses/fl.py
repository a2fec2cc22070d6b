"""Focal loss (Lin et al.; for calibration, Mukhoti et al.)."""

from torch import Tensor, nn

from seqcal.models.outputs import StepOutput

# Below gamma 1, the factor's gradient is infinite at a token that is certain.
LEAST_DOUBT = 1e-12


class Focal(nn.Module):
    """Weighs each token's surprise by its doubt to the power `gamma`."""

    def __init__(self, gamma: float) -> None:
        super().__init__()
        self.gamma = gamma

    def forward(self, output: StepOutput, labels: Tensor) -> Tensor:
        scores = output.target_scores(labels)
        doubt = (-scores.expm1()).clamp(min=LEAST_DOUBT)
        return -output.mean(doubt**self.gamma * scores, labels)
