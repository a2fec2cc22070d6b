"""A transformer decoder as a head, in MASTER's form."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqcal.models.heads import Memory, State, StepHead


class TransformerHead(StepHead):
    """Pre-norm layers that all share one layer norm. Decoding keeps past keys and values."""

    def __init__(
        self, width: int, heads: int, layers: int, dropout: float, classes: int, max_length: int
    ) -> None:
        super().__init__(classes, max_length)
        self.embed = nn.Embedding(classes + 1, width)
        self.layers = nn.ModuleList(_Layer(width, heads, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(width, eps=1e-6)
        self.dropout = nn.Dropout(dropout)
        self.classify = nn.Linear(width, classes)
        for parameter in self.parameters():
            if parameter.ndim > 1:
                nn.init.xavier_uniform_(parameter)

    def begin(self, frames: Tensor) -> tuple[Memory, State]:
        frames = self._placed(frames)
        memory = tuple(layer.get_submodule("look.offer")(frames) for layer in self.layers)
        return memory, tuple(offered[:, None, :0] for offered in memory)

    def step(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        logits, state = self._run(memory, state, fed[..., None])
        return logits[:, :, 0], state

    def forced(self, frames: Tensor, fed: Tensor) -> Tensor:
        return self._run(*self.begin(frames), fed[:, None])[0][:, 0]

    def _run(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        """`fed` is [samples, beams, steps]: all steps from the start, or the next one."""
        embedded = self.embed(fed) * self.embed.embedding_dim**0.5
        tokens = self._placed(embedded, first=state[0].shape[2])
        kept = []
        for layer, frames, past in zip(self.layers, memory, state, strict=True):
            tokens, past = layer(tokens, frames, past, self.norm)
            kept.append(past)
        return self.classify(self.norm(tokens)), tuple(kept)

    def _placed(self, vectors: Tensor, first: int = 0) -> Tensor:
        count, width = vectors.shape[-2:]
        places = torch.arange(first, first + count, device=vectors.device)
        rates = 10_000 ** (-torch.arange(0, width, 2, device=vectors.device) / width)
        angles = places[:, None] * rates
        return self.dropout(vectors + torch.stack([angles.sin(), angles.cos()], 2).flatten(1))


class _Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.offer = nn.Linear(width, 2 * width)  # keys and values, apart so that they can be kept
        self.merge = nn.Linear(width, width)

    def forward(self, tokens: Tensor, offered: Tensor, causal: bool = False) -> Tensor:
        queries, keys, values = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(tokens), *offered.chunk(2, 2))
        )
        seen = functional.scaled_dot_product_attention(queries, keys, values, is_causal=causal)
        return self.merge(seen.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.recall = _Attention(width, heads)
        self.look = _Attention(width, heads)
        self.transform = nn.Sequential(
            nn.Linear(width, 4 * width), nn.ReLU(), nn.Dropout(dropout), nn.Linear(4 * width, width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, tokens: Tensor, frames: Tensor, past: Tensor, norm: nn.Module
    ) -> tuple[Tensor, Tensor]:
        """`tokens` and `past` are [samples, beams, steps, ...]."""
        normed, from_start = norm(tokens), past.shape[2] == 0
        past = torch.cat([past, self.recall.offer(normed)], 2)
        recalled = self.recall(normed.flatten(0, 1), past.flatten(0, 1), causal=from_start)
        tokens = tokens + self.dropout(recalled.view_as(tokens))
        # A sample's beams ask together, so its frames are never copied.
        seen = self.look(norm(tokens).flatten(1, 2), frames)
        tokens = tokens + self.dropout(seen.view_as(tokens))
        return tokens + self.dropout(self.transform(norm(tokens))), past
