"""3x3 convolutions with a quarter of the multiplications (Lavin and Gray, CVPR 2016).

A tile of outputs is a product of polynomials: evaluate both at a few points, multiply there, and
interpolate. cuDNN can do this by itself, and torch on a CPU does not.
"""

from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn import functional

TILE = 4
PATCH = TILE + 2
POINTS = (0, 0.625, -0.625, 1.5, -1.5)  # and infinity. These round far less than 0, 1 and 2.
LEAST_CHANNELS = 128  # with fewer, the transforms cost what the products save
LEAST_PIXELS = 1000  # in a batch. With fewer, the kernels' transform does.


class WinogradConvolution(nn.Conv2d):
    """Keeps a map's size. On a GPU it is a plain `Conv2d`."""

    def __init__(self, inputs: int, outputs: int, bias: bool) -> None:
        super().__init__(inputs, outputs, 3, padding=1, bias=bias)

    def forward(self, input: Tensor) -> Tensor:
        if not input.is_cpu or input[:, 0].numel() < LEAST_PIXELS:
            return super().forward(input)
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else input.dtype
        maps = _Convolve.apply(input.to(dtype).permute(0, 2, 3, 1), self.weight.to(dtype))
        return (maps if self.bias is None else maps.add_(self.bias.to(dtype))).permute(0, 3, 1, 2)


class _Transforms(NamedTuple):
    """From the pixels of a patch, a kernel and a tile to the points."""

    patch: Tensor
    kernel: Tensor
    tile: Tensor


@cache
@torch.inference_mode(False)
def _transforms(dtype: torch.dtype) -> _Transforms:
    def evaluate(terms: int) -> Tensor:
        finite = torch.linalg.vander(torch.tensor(POINTS, dtype=torch.float64), N=terms)
        return torch.cat([finite, torch.eye(terms)[-1:]])

    sides = evaluate(PATCH).inverse().T, evaluate(3), evaluate(TILE)
    return _Transforms(
        *(torch.kron(side, side).to(dtype) for side in map(Tensor.contiguous, sides))
    )


class _Convolve(torch.autograd.Function):
    """On [samples, height, width, channels] maps."""

    @staticmethod
    def forward(context: Any, maps: Tensor, weight: Tensor) -> Tensor:
        to = _transforms(maps.dtype)
        patches = _at_points(to.patch, _cut(maps, PATCH))
        kernels = _at_points(to.kernel, weight.permute(2, 3, 0, 1))
        context.save_for_backward(patches, kernels)
        return _joined(to.tile.T @ patches.bmm(kernels.mT).flatten(1), maps.shape, TILE)

    @staticmethod
    @once_differentiable
    def backward(context: Any, by_maps: Tensor) -> tuple[Tensor, Tensor]:
        (patches, kernels), to = context.saved_tensors, _transforms(by_maps.dtype)
        tiles = _at_points(to.tile, _cut(by_maps, TILE))
        by_patches = to.patch.T @ tiles.bmm(kernels).flatten(1)
        by_weight = to.kernel.T @ tiles.mT.bmm(patches).flatten(1)
        by_weight = by_weight.view(3, 3, *kernels.shape[1:]).permute(2, 3, 0, 1)
        return _joined(by_patches, by_maps.shape, PATCH), by_weight


def _at_points(transform: Tensor, squares: Tensor) -> Tensor:
    """From [side, side, ..., channels] to [points, rest, channels]."""
    values = transform @ squares.reshape(transform.shape[1], -1)
    return values.view(len(transform), -1, squares.shape[-1])


def _cut(maps: Tensor, side: int) -> Tensor:
    """[side, side, samples, rows, columns, channels]: a square centred on each tile."""
    _, height, width, _ = maps.shape
    rim = (side - TILE) // 2
    padded = functional.pad(maps, (0, 0, rim, rim + -width % TILE, rim, rim + -height % TILE))
    return _squares(padded, side)


def _squares(padded: Tensor, side: int) -> Tensor:
    return padded.unfold(1, side, TILE).unfold(2, side, TILE).permute(4, 5, 0, 1, 2, 3)


def _joined(squares: Tensor, shape: torch.Size, side: int) -> Tensor:
    """Undoes `_cut`, and adds where squares overlap."""
    samples, height, width, _ = shape
    rows, columns, rim = -(-height // TILE), -(-width // TILE), (side - TILE) // 2
    squares = squares.view(side, side, samples, rows, columns, -1)
    if not rim:
        padded = squares.permute(2, 3, 0, 4, 1, 5).reshape(samples, rows * TILE, columns * TILE, -1)
        return padded[:, :height, :width].clone(memory_format=torch.contiguous_format)
    padded = squares.new_zeros(samples, rows * TILE + 2, columns * TILE + 2, squares.shape[-1])
    places, parts = _squares(padded, side), (slice(TILE), slice(TILE, None))
    for part in [(down, across) for down in parts for across in parts]:  # none overlaps itself
        places[part].add_(squares[part])
    return padded[:, 1 : height + 1, 1 : width + 1].contiguous()
