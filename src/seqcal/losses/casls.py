"""Context-aware selective label smoothing (Huang et al.)."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqcal.models.outputs import StepOutput
from seqcal.models.strings import lengths

CONTEXT_STRIDE = 2**31


class CASLS(nn.Module):
    """Smooths a token towards what a model mistook it for, after the same token before it.

    `confusions` counts (previous, true, written) tokens. Only pairs that erred at least at the rate
    `threshold` are smoothed, and a whole label gives up at most the share `alpha`.
    """

    contexts: Tensor
    mistakes: Tensor
    rates: Tensor

    def __init__(
        self, alpha: float, confusions: Mapping[tuple[int, int, int], int], threshold: float = 0.05
    ) -> None:
        super().__init__()
        self.alpha = alpha
        # Sparse rows, since a table would grow with the cube of the alphabet. The last is for
        # contexts that have none.
        rows = sorted(_error_prone(confusions, threshold).items())
        rows.append((CONTEXT_STRIDE**2, {}))
        width = max(1, *(len(rates) for _, rates in rows))
        padded = [[*rates.items(), *[(0, 0.0)] * (width - len(rates))] for _, rates in rows]
        self.register_buffer("contexts", torch.tensor([context for context, _ in rows]))
        self.register_buffer("mistakes", torch.tensor([[k for k, _ in row] for row in padded]))
        self.register_buffer("rates", torch.tensor([[rate for _, rate in row] for row in padded]))

    def forward(self, output: StepOutput, labels: Tensor) -> Tensor:
        targets = output.targets(labels)
        contexts = functional.pad(targets[:, :-1], (1, 0)) * CONTEXT_STRIDE + targets
        rows = torch.searchsorted(self.contexts, contexts)
        per_token = 1 - (1 - self.alpha) ** (1 / (lengths(labels) + 1))
        strength = per_token[:, None] * (self.contexts[rows] == contexts)
        moved = strength[..., None] * self.rates[rows]
        to_mistakes = (moved * output.log_softmax.gather(2, self.mistakes[rows])).sum(-1)
        to_target = (1 - moved.sum(-1)) * output.target_scores(labels)
        return -output.mean(to_target + to_mistakes, labels)


def _error_prone(
    confusions: Mapping[tuple[int, int, int], int], threshold: float
) -> dict[int, dict[int, float]]:
    """The rate of each mistake, by context."""
    totals: Counter[int] = Counter()
    errors: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for (previous, true, written), count in confusions.items():
        context = previous * CONTEXT_STRIDE + true
        totals[context] += count
        if written != true:
            errors[context][written] = count
    return {
        context: {written: count / totals[context] for written, count in counts.items()}
        for context, counts in errors.items()
        if sum(counts.values()) / totals[context] >= threshold
    }
