"""The bidirectional cloze network (BCN) of ABINet, by Fang et al."""

import torch
from torch import Tensor, nn

from seqcal.models.outputs import StepOutput
from seqcal.models.strings import lengths

HEAD_WIDTH = 32


class ClozeNetwork(nn.Module):
    """Predicts each token of a string from all the others, and never from itself."""

    def __init__(self, classes: int, width: int, layers: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(classes, width)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.classify = nn.Linear(width, classes)

    def forward(self, strings: Tensor, labels: Tensor | None = None) -> StepOutput:
        places = torch.arange(strings.shape[1], device=strings.device)
        codes = _position_codes(places, self.embed.embedding_dim)
        tokens = self.embed(strings) + codes
        visible = (places <= lengths(strings)[:, None, None]) & (places != places[:, None])
        # Queries never attend to each other, which would show each its own token.
        queries = codes.expand_as(tokens)
        for layer in self.layers:
            queries = layer(queries, tokens, visible)
        return StepOutput(self.classify(queries))


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.MultiheadAttention(width, width // HEAD_WIDTH, batch_first=True)
        self.transform = nn.Sequential(
            nn.Linear(width, 4 * width), nn.ReLU(inplace=True), nn.Linear(4 * width, width)
        )
        self.after_attending = nn.LayerNorm(width)
        self.after_transforming = nn.LayerNorm(width)

    def forward(self, queries: Tensor, tokens: Tensor, visible: Tensor) -> Tensor:
        hidden = (~visible).repeat_interleave(self.attend.num_heads, 0)
        # Asking for the weights avoids the fused kernel, which a CPU runs slowly on short strings.
        seen, _ = self.attend(queries, tokens, tokens, attn_mask=hidden, need_weights=True)
        queries = self.after_attending(queries + seen)
        return self.after_transforming(queries + self.transform(queries))


def _position_codes(places: Tensor, width: int) -> Tensor:
    # Labels are short, so the slowest wave is far faster than a text transformer's.
    rates = 2 * 50 ** -torch.linspace(0, 1, width // 2, device=places.device)
    angles = places[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], 1)
