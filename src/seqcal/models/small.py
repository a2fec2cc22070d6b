"""Two scene-text recognisers that learn in minutes on one core."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqcal.data.images import GreyCrops
from seqcal.models.heads import AttentionHead, CtcHead
from seqcal.models.recognizer import Recognizer

HEIGHT = 32


class SmallEncoder(nn.Module):
    """Five convolutions and a BiLSTM, from `stride` columns to a frame of width `2 * hidden`."""

    def __init__(self, channels: int, hidden: int, stride: int, dropout: float) -> None:
        super().__init__()
        # Strides do the pooling: on a CPU, passes over full-size maps cost more than arithmetic.
        self.convolutions = nn.Sequential(
            _convolution(1, channels, (2, 2)),
            _convolution(channels, 2 * channels, (2, 2)),
            _convolution(2 * channels, 3 * channels, (2, stride // 4)),
            _convolution(3 * channels, 3 * channels, (1, 1)),
            _convolution(3 * channels, 4 * channels, (2, 1)),
        )
        self.columns = nn.Linear(4 * channels * HEIGHT // 16, 2 * hidden)
        self.context = nn.LSTM(2 * hidden, hidden, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(dropout)

    def forward(self, crops: Tensor) -> Tensor:
        # Standardising each crop takes brightness and contrast out of the problem.
        pixels = functional.layer_norm(crops.float(), crops.shape[1:], eps=4.0)
        maps = self.convolutions(pixels[:, None].to(memory_format=torch.channels_last))
        columns = self.columns(self.dropout(maps.permute(0, 3, 2, 1).flatten(2)))
        return self.dropout(columns + self.context(columns)[0])


def _convolution(inputs: int, outputs: int, stride: tuple[int, int]) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class SmallCtc(Recognizer):
    def __init__(
        self,
        classes: int,
        max_length: int,
        channels: int = 32,
        hidden: int = 64,
        width: int = 100,
        stride: int = 4,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(
            GreyCrops(HEIGHT, width),
            SmallEncoder(channels, hidden, stride, dropout),
            CtcHead(2 * hidden, classes),
        )


class SmallAttention(Recognizer):
    def __init__(
        self,
        classes: int,
        max_length: int,
        channels: int = 32,
        hidden: int = 64,
        width: int = 100,
        stride: int = 4,
        dropout: float = 0.0,
    ) -> None:
        head = AttentionHead(2 * hidden, 2 * hidden, classes, max_length)
        super().__init__(
            GreyCrops(HEIGHT, width), SmallEncoder(channels, hidden, stride, dropout), head
        )
