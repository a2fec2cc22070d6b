"""Straightens a crop with a thin-plate spline, as in RARE, by Shi et al."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqcal.models.convolutions import convolution

POINTS_A_SIDE = 10
STEADY_GAIN = 0.1


class Tps(nn.Module):
    """Finds points along the top and bottom of the text, and moves them to the crop's edges.

    As published, the points start on a slanted band that hides half of the crop. A `steady`
    stage is for short runs at high rates: it starts from the whole crop and moves slowly.
    It also looks at half the resolution, which is cheaper.
    """

    basis: Tensor

    def __init__(self, height: int, width: int, channels: int, steady: bool = False) -> None:
        super().__init__()
        self.look = nn.Sequential(
            nn.AvgPool2d(2) if steady else nn.Identity(),
            convolution(1, channels // 8),
            nn.MaxPool2d(2),
            convolution(channels // 8, channels // 4),
            nn.MaxPool2d(2),
            convolution(channels // 4, channels // 2),
            nn.MaxPool2d(2),
            convolution(channels // 2, channels),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(channels, channels // 2),
            nn.ReLU(inplace=True),
        )
        self.gain = STEADY_GAIN if steady else 1.0
        self.locate = nn.Linear(channels // 2, 4 * POINTS_A_SIDE)
        edges = _points(top=(-1, -1), bottom=(1, 1))
        start = edges if steady else _points(top=(0, -1), bottom=(1, 0))
        with torch.no_grad():
            self.locate.weight.zero_()
            self.locate.bias.copy_(start.flatten() / self.gain)
        self.register_buffer("basis", _basis(edges, height, width).float(), persistent=False)

    def forward(self, crops: Tensor) -> Tensor:
        seen = self.look(crops)
        # Half precision would misplace samples by a good part of a pixel.
        with torch.autocast(crops.device.type, enabled=False):
            points = self.gain * self.locate(seen.to(self.basis.dtype)).unflatten(1, (-1, 2))
            grid = torch.einsum("hwp,npc->nhwc", self.basis, points)
            return functional.grid_sample(crops, grid, padding_mode="border", align_corners=True)


def _points(top: tuple[int, int], bottom: tuple[int, int]) -> Tensor:
    """[points, 2] as (x, y): two rows from left to right, each between the given heights."""

    def evenly(first: int, last: int) -> Tensor:
        return torch.linspace(first, last, POINTS_A_SIDE, dtype=torch.float64)

    return torch.cat([torch.stack([evenly(-1, 1), evenly(*row)], 1) for row in (top, bottom)])


def _basis(anchors: Tensor, height: int, width: int) -> Tensor:
    """[height, width, points]: the spline is linear in the points, so it is solved only once."""

    def terms(places: Tensor, guard: float) -> Tensor:
        distance = (places[:, None] - anchors).norm(dim=-1)
        radial = torch.xlogy(distance.square(), distance + guard)
        return torch.cat([radial, torch.ones_like(places[:, :1]), places], 1)

    def centres(count: int) -> Tensor:
        return (2 * torch.arange(count, dtype=torch.float64) + 1) / count - 1

    fit = terms(anchors, guard=0)
    no_affine_part = functional.pad(fit[:, -3:].T, (0, 3))
    coefficients = torch.cat([fit, no_affine_part]).inverse()[:, : len(anchors)]
    pixels = torch.cartesian_prod(centres(height), centres(width)).flip(1)
    return (terms(pixels, guard=1e-6) @ coefficients).unflatten(0, (height, width))
