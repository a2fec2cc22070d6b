"""MASTER, by Lu et al.: a ResNet with global context, and a transformer decoder."""

from dataclasses import replace
from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional

from seqcal.models.convolutions import convolution, residual_blocks
from seqcal.models.crops import BilinearColourCrops, ScalePixels
from seqcal.models.recognizer import Recognizer
from seqcal.models.sizes import Size, shape_of
from seqcal.models.transformer import DecoderShape, TransformerHead

BOTTLENECK = 16


class Shape(NamedTuple):
    crops: BilinearColourCrops
    channels: int
    blocks: tuple[int, int, int, int]
    decoder: DecoderShape


SHAPES: dict[Size, Shape] = {
    "published": Shape(
        BilinearColourCrops(48, 160),
        512,
        (1, 2, 5, 3),
        DecoderShape(512, 8, 2048, 3, 0.2),
    ),
    "reduced": Shape(
        BilinearColourCrops(24, 80),
        64,
        (1, 1, 1, 1),
        DecoderShape(64, 2, 256, 2, 0.0),
    ),
}


class GlobalContext(nn.Module):
    """Pools the maps by attention, and joins the result to every position."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        # A layer norm over fewer values than this would keep little but their order.
        narrow = max(channels // BOTTLENECK, 8)
        self.score = nn.Linear(channels, 1)
        self.transform = nn.Sequential(
            nn.Linear(channels, narrow),
            nn.LayerNorm(narrow),
            nn.ReLU(),
            nn.Linear(narrow, channels),
        )
        # The two halves of one 1x1 convolution: the context's half is the same everywhere.
        self.from_position = nn.Linear(channels, channels)
        self.from_context = nn.Linear(channels, channels, bias=False)

    def forward(self, maps: Tensor) -> Tensor:
        positions = _positions(maps)
        context = self.transform(self.score(positions).mT.softmax(2) @ positions)
        joined = self.from_position(positions) + self.from_context(context)
        normed = functional.layer_norm(joined, joined.shape[1:]).relu()
        return normed.unflatten(1, maps.shape[2:]).permute(0, 3, 1, 2)


class MasterEncoder(nn.Module):
    """From a crop to one frame for each patch of 8 by 4 pixels, row by row."""

    def __init__(self, channels: int, blocks: tuple[int, int, int, int]) -> None:
        super().__init__()
        half = channels // 2
        self.features = nn.Sequential(
            ScalePixels(),
            convolution(3, channels // 8),
            convolution(channels // 8, channels // 4),
            nn.MaxPool2d(2),
            residual_blocks(channels // 4, half, blocks[0]),
            convolution(half, half),
            nn.MaxPool2d(2),
            residual_blocks(half, half, blocks[1], GlobalContext),
            convolution(half, half),
            nn.MaxPool2d((2, 1)),
            residual_blocks(half, channels, blocks[2], GlobalContext),
            convolution(channels, channels),
            residual_blocks(channels, channels, blocks[3], GlobalContext),
            convolution(channels, channels),
        )

    def forward(self, crops: Tensor) -> Tensor:
        return _positions(self.features(crops))


def _positions(maps: Tensor) -> Tensor:
    return maps.permute(0, 2, 3, 1).flatten(1, 2)


class MASTER(Recognizer):
    def __init__(
        self, classes: int, max_length: int, size: Size = "published", width: int | None = None
    ) -> None:
        shape = shape_of(size, SHAPES)
        head = TransformerHead(shape.decoder, classes, max_length, like_master=True)
        crops = replace(shape.crops, width=width or shape.crops.width)
        super().__init__(crops, MasterEncoder(shape.channels, shape.blocks), head)
