"""TRBA, TRBC and CRNN, as in deep-text-recognition-benchmark (DTRB), by Baek et al."""

from collections import OrderedDict
from typing import NamedTuple

import torch
from torch import Tensor, nn

from seqcal.models.convolutions import convolution, residual_blocks
from seqcal.models.crops import BicubicGreyCrops, ScalePixels
from seqcal.models.heads import AttentionHead, CtcHead
from seqcal.models.recognizer import Recognizer
from seqcal.models.sizes import Size, shape_of
from seqcal.models.tps import Tps

HEIGHT = 32


class Shape(NamedTuple):
    tps_channels: int
    steady_tps: bool
    vgg_channels: int
    resnet_channels: int
    resnet_blocks: tuple[int, int, int, int]
    hidden: int


SHAPES: dict[Size, Shape] = {
    "published": Shape(512, False, 512, 512, (1, 2, 5, 3), 256),
    "reduced": Shape(32, True, 128, 64, (1, 1, 1, 1), 96),
}


def vgg(channels: int) -> nn.Sequential:
    return nn.Sequential(
        convolution(1, channels // 8, norm=False),
        nn.MaxPool2d(2),
        convolution(channels // 8, channels // 4, norm=False),
        nn.MaxPool2d(2),
        convolution(channels // 4, channels // 2, norm=False),
        convolution(channels // 2, channels // 2, norm=False),
        nn.MaxPool2d((2, 1)),
        convolution(channels // 2, channels),
        convolution(channels, channels),
        nn.MaxPool2d((2, 1)),
        convolution(channels, channels, kernel=2, padding=0, norm=False),
    )


def resnet(channels: int, blocks: tuple[int, int, int, int]) -> nn.Sequential:
    return nn.Sequential(
        convolution(1, channels // 16),
        convolution(channels // 16, channels // 8),
        nn.MaxPool2d(2),
        residual_blocks(channels // 8, channels // 4, blocks[0]),
        convolution(channels // 4, channels // 4),
        nn.MaxPool2d(2),
        residual_blocks(channels // 4, channels // 2, blocks[1]),
        convolution(channels // 2, channels // 2),
        nn.MaxPool2d(2, stride=(2, 1), padding=(0, 1)),
        residual_blocks(channels // 2, channels, blocks[2]),
        convolution(channels, channels),
        residual_blocks(channels, channels, blocks[3]),
        convolution(channels, channels, kernel=2, stride=(2, 1), padding=(0, 1)),
        convolution(channels, channels, kernel=2, padding=0),
    )


class Columns(nn.Module):
    """From maps to one frame for each of their columns."""

    def forward(self, maps: Tensor) -> Tensor:
        return maps.permute(0, 2, 3, 1).mean(1)


class BiLstm(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.context = nn.LSTM(width, hidden, batch_first=True, bidirectional=True)
        self.merge = nn.Linear(2 * hidden, hidden)
        # As published. Torch's smaller default weights let little through two such layers.
        for parameter in self.parameters():
            (nn.init.kaiming_normal_ if parameter.ndim > 1 else nn.init.zeros_)(parameter)

    def forward(self, frames: Tensor) -> Tensor:
        return self.merge(self.context(frames)[0])


class DtrbAttentionHead(AttentionHead):
    """With room for the rest of DTRB's weights: its LSTM's second bias, and its GO output."""

    def __init__(self, hidden: int, classes: int, max_length: int) -> None:
        super().__init__(hidden, hidden, classes, max_length)
        self.embed = _BiasedEmbedding(self.embed.weight)
        # GO is in no string, so it gets no share of the probability.
        self.classify_start = nn.Linear(hidden, 1).requires_grad_(False)


class _BiasedEmbedding(nn.Embedding):
    def __init__(self, weight: Tensor) -> None:
        super().__init__(weight.shape[0], weight.shape[1], _weight=weight.detach())
        self.bias = nn.Parameter(torch.zeros(weight.shape[1]))

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input) + self.bias


def _encoder(rectify: nn.Module, features: nn.Module, channels: int, hidden: int) -> nn.Module:
    context = nn.Sequential(BiLstm(channels, hidden), BiLstm(hidden, hidden))
    return nn.Sequential(
        OrderedDict(
            scale=ScalePixels(),
            rectify=rectify,
            features=features,
            columns=Columns(),
            context=context,
        )
    )


def _tps_resnet_encoder(shape: Shape, width: int) -> nn.Module:
    tps = Tps(HEIGHT, width, shape.tps_channels, shape.steady_tps)
    features = resnet(shape.resnet_channels, shape.resnet_blocks)
    return _encoder(tps, features, shape.resnet_channels, shape.hidden)


class DtrbRecognizer(Recognizer):
    def __init__(self, encoder: nn.Module, head: nn.Module, size: Size, width: int) -> None:
        super().__init__(BicubicGreyCrops(HEIGHT, width), encoder, head)
        self.size, self.width = size, width


class TRBA(DtrbRecognizer):
    """TPS, ResNet, BiLSTM, attention."""

    def __init__(
        self, classes: int, max_length: int, size: Size = "published", width: int = 100
    ) -> None:
        shape = shape_of(size, SHAPES)
        head = DtrbAttentionHead(shape.hidden, classes, max_length)
        super().__init__(_tps_resnet_encoder(shape, width), head, size, width)


class TRBC(DtrbRecognizer):
    """TPS, ResNet, BiLSTM, CTC."""

    def __init__(
        self, classes: int, max_length: int, size: Size = "published", width: int = 100
    ) -> None:
        shape = shape_of(size, SHAPES)
        head = CtcHead(shape.hidden, classes)
        super().__init__(_tps_resnet_encoder(shape, width), head, size, width)


class CRNN(DtrbRecognizer):
    """VGG, BiLSTM, CTC."""

    def __init__(
        self, classes: int, max_length: int, size: Size = "published", width: int = 100
    ) -> None:
        shape = shape_of(size, SHAPES)
        encoder = _encoder(nn.Identity(), vgg(shape.vgg_channels), shape.vgg_channels, shape.hidden)
        super().__init__(encoder, CtcHead(shape.hidden, classes), size, width)
