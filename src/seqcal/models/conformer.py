"""U2's encoder: causal conformer layers whose attention may be cut into chunks."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqcal.models.strings import within
from seqcal.models.transformer import feed_forward, position_codes

LONGEST_TRAINING_CHUNK = 25  # a second of speech
TRAINING_LENGTHS_APART = 32  # kernels are compiled for each length, and only so many are kept


class ConformerShape(NamedTuple):
    subsampling_channels: int
    width: int
    heads: int
    hidden: int
    layers: int
    kernel: int
    dropout: float


class Conformer(nn.Module):
    """Trains with chunks of any size, so that one model serves streaming and whole utterances.

    Out of training, a frame sees to the end of its `chunk`, or by default of the utterance.
    """

    def __init__(self, bins: int, shape: ConformerShape, chunk: int | None = None) -> None:
        super().__init__()
        self.chunk, channels = chunk, shape.subsampling_channels
        self.subsample = nn.Sequential(
            nn.Conv2d(1, channels, 3, 2),
            nn.ReLU(inplace=True),
            nn.Conv2d(channels, channels, 3, 2),
            nn.ReLU(inplace=True),
        )
        self.project = nn.Linear(channels * ((bins - 3) // 4), shape.width)
        self.dropout = nn.Dropout(shape.dropout)
        self.layers = nn.ModuleList(_Layer(shape) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """A quarter as many frames, and their lengths. Padding changes none of them."""
        if self.training:
            padding = (3 - features.shape[1]) % TRAINING_LENGTHS_APART  # subsampling drops 3
            features = functional.pad(features, (0, 0, 0, padding))
        maps, lengths = self.subsample(features[:, None]), (lengths - 3) // 4
        frames = self.project(maps.permute(0, 2, 3, 1).flatten(2))
        count, width = frames.shape[1:]
        frames = self.dropout(frames * width**0.5)

        places = torch.arange(count, device=frames.device)
        chunks = places // (_draw_chunk(count) if self.training else self.chunk or count)
        visible = within(lengths, count)[:, None, None] & (chunks <= chunks[:, None])
        codes = position_codes(places, width)
        for layer in self.layers:
            frames = layer(frames, codes, visible)
        return self.norm(frames), lengths


def _draw_chunk(frames: int) -> int:
    """The whole utterance for half of the batches."""
    whole, size = torch.rand(2).tolist()
    return frames if whole < 0.5 else 1 + int(size * LONGEST_TRAINING_CHUNK)


class _Layer(nn.Module):
    def __init__(self, shape: ConformerShape) -> None:
        super().__init__()
        self.first, self.last = (
            feed_forward(shape.width, shape.hidden, shape.dropout, nn.SiLU) for _ in range(2)
        )
        self.attend = _PlacedAttention(shape.width, shape.heads)
        self.convolve = _CausalConvolution(shape.width, shape.kernel)
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(5))
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, frames: Tensor, codes: Tensor, visible: Tensor) -> Tensor:
        norms = iter(self.norms)
        frames = frames.add(self.dropout(self.first(next(norms)(frames))), alpha=0.5)
        frames = frames + self.dropout(self.attend(next(norms)(frames), codes, visible))
        frames = frames + self.dropout(self.convolve(next(norms)(frames)))
        frames = frames.add(self.dropout(self.last(next(norms)(frames))), alpha=0.5)
        return next(norms)(frames)


class _PlacedAttention(nn.Module):
    """Transformer-XL's two terms, for content and for place. As in WeNet, places are absolute."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.offer = nn.Linear(width, 3 * width)
        self.place = nn.Linear(width, width, bias=False)
        self.content_bias = nn.Parameter(torch.zeros(width))
        self.place_bias = nn.Parameter(torch.zeros(width))
        self.merge = nn.Linear(width, width)

    def forward(self, frames: Tensor, codes: Tensor, visible: Tensor) -> Tensor:
        def by_head(vectors: Tensor) -> Tensor:
            return vectors.unflatten(-1, (self.heads, -1)).transpose(-3, -2)

        queries, keys, values = self.offer(frames).chunk(3, 2)
        scores = by_head(queries + self.content_bias) @ by_head(keys).mT
        scores = scores + by_head(queries + self.place_bias) @ by_head(self.place(codes)).mT
        scale = (frames.shape[2] / self.heads) ** -0.5
        weights = (scores * scale).where(visible, -torch.inf).softmax(-1)
        return self.merge((weights @ by_head(values)).transpose(1, 2).flatten(2))


class _CausalConvolution(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.past = kernel - 1
        self.gate = nn.Sequential(nn.Linear(width, 2 * width), nn.GLU())
        self.depthwise = nn.Conv2d(width, width, (1, kernel), groups=width)
        self.merge = nn.Sequential(nn.LayerNorm(width), nn.SiLU(), nn.Linear(width, width))

    def forward(self, frames: Tensor) -> Tensor:
        gated = self.gate(functional.pad(frames, (0, 0, self.past, 0)))
        # As a picture one pixel high, the frames are already laid out channels-last.
        return self.merge(self.depthwise(gated.mT[:, :, None])[:, :, 0].mT)
