"""A transformer decoder as a head."""

from contextlib import nullcontext
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from seqcal.models.heads import Lengths, Memory, State, StepHead
from seqcal.models.strings import within

# Without flash attention, whose gradient in bfloat16 takes a CPU several times as long.
TRAINING_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class DecoderShape(NamedTuple):
    width: int
    heads: int
    hidden: int
    layers: int
    dropout: float


class TransformerHead(StepHead):
    """Pre-norm layers. Decoding keeps past keys and values.

    In MASTER's form, all layers share one layer norm, and the frames get position codes here.
    """

    def __init__(
        self, shape: DecoderShape, classes: int, max_length: int, like_master: bool = False
    ) -> None:
        super().__init__(classes, max_length)
        self.like_master = like_master
        self.embed = nn.Embedding(classes + 1, shape.width)
        self.layers = nn.ModuleList(_Layer(shape, not like_master) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width, eps=1e-6)
        self.dropout = nn.Dropout(shape.dropout)
        self.classify = nn.Linear(shape.width, classes)
        for parameter in self.parameters():
            if parameter.ndim > 1:
                nn.init.xavier_uniform_(parameter)

    def begin(self, frames: Tensor, lengths: Lengths = None) -> tuple[Memory, State]:
        frames = self._placed(frames) if self.like_master else frames
        offers = [layer.get_submodule("look.offer")(frames) for layer in self.layers]
        present = None if lengths is None else within(lengths, frames.shape[1])[:, None, None]
        return (offers, present), tuple(offered[:, None, :0] for offered in offers)

    def step(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        logits, state = self._run(memory, state, fed[..., None])
        return logits[:, :, 0], state

    def forced(self, frames: Tensor, fed: Tensor, lengths: Lengths = None) -> Tensor:
        return self._run(*self.begin(frames, lengths), fed[:, None])[0][:, 0]

    def _run(self, memory: Memory, state: State, fed: Tensor) -> tuple[Tensor, State]:
        """`fed` is [samples, beams, steps]: all steps from the start, or the next one."""
        embedded = self.embed(fed) * self.embed.embedding_dim**0.5
        tokens = self._placed(embedded, first=state[0].shape[2])
        (offers, present), kept = memory, []
        for layer, frames, past in zip(self.layers, offers, state, strict=True):
            tokens, past = layer(tokens, frames, present, past, self.norm)
            kept.append(past)
        return self.classify(self.norm(tokens)), tuple(kept)

    def _placed(self, vectors: Tensor, first: int = 0) -> Tensor:
        count, width = vectors.shape[-2:]
        places = torch.arange(first, first + count, device=vectors.device)
        return self.dropout(vectors + position_codes(places, width))


def position_codes(places: Tensor, width: int) -> Tensor:
    angles = places[:, None] * 10_000 ** (-torch.arange(0, width, 2, device=places.device) / width)
    return torch.stack([angles.sin(), angles.cos()], 2).flatten(1)


def feed_forward(
    width: int, hidden: int, dropout: float, activation: type[nn.Module] = nn.ReLU
) -> nn.Module:
    return nn.Sequential(
        nn.Linear(width, hidden), activation(), nn.Dropout(dropout), nn.Linear(hidden, width)
    )


class _Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.offer = nn.Linear(width, 2 * width)  # keys and values, apart so that they can be kept
        self.merge = nn.Linear(width, width)

    def forward(
        self, tokens: Tensor, offered: Tensor, present: Tensor | None = None, causal: bool = False
    ) -> Tensor:
        queries, keys, values = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(tokens), *offered.chunk(2, 2))
        )
        with sdpa_kernel(TRAINING_KERNELS) if self.training else nullcontext():
            seen = functional.scaled_dot_product_attention(
                queries, keys, values, present, is_causal=causal
            )
        return self.merge(seen.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    def __init__(self, shape: DecoderShape, own_norms: bool) -> None:
        super().__init__()
        self.recall = _Attention(shape.width, shape.heads)
        self.look = _Attention(shape.width, shape.heads)
        self.transform = feed_forward(shape.width, shape.hidden, shape.dropout)
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(3 * own_norms))
        self.dropout = nn.Dropout(shape.dropout)

    def forward(
        self, tokens: Tensor, frames: Tensor, present: Tensor | None, past: Tensor, norm: nn.Module
    ) -> tuple[Tensor, Tensor]:
        """`tokens` and `past` are [samples, beams, steps, ...]."""
        to_recall, to_look, to_transform = self.norms or [norm] * 3
        normed, from_start = to_recall(tokens), past.shape[2] == 0
        past = torch.cat([past, self.recall.offer(normed)], 2)
        recalled = self.recall(normed.flatten(0, 1), past.flatten(0, 1), causal=from_start)
        tokens = tokens + self.dropout(recalled.view_as(tokens))
        # A sample's beams ask together, so its frames are never copied.
        seen = self.look(to_look(tokens).flatten(1, 2), frames, present)
        tokens = tokens + self.dropout(seen.view_as(tokens))
        return tokens + self.dropout(self.transform(to_transform(tokens))), past
