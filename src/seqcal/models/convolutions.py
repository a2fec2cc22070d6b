"""The convolutional parts from which the published encoders are built."""

from collections.abc import Callable
from itertools import pairwise

from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from seqcal.models.winograd import LEAST_CHANNELS, WinogradConvolution

Pair = int | tuple[int, int]


def convolution(
    inputs: int,
    outputs: int,
    kernel: int = 3,
    stride: Pair = 1,
    padding: Pair = 1,
    *,
    norm: bool = True,
    relu: bool = True,
) -> nn.Sequential:
    """A convolution with batch norm, or else with a bias, and then ReLU."""
    convolve: nn.Conv2d
    if (kernel, stride, padding) == (3, 1, 1) and min(inputs, outputs) >= LEAST_CHANNELS:
        convolve = WinogradConvolution(inputs, outputs, bias=not norm)
    else:
        convolve = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=not norm)
    nn.init.kaiming_normal_(convolve.weight)
    if convolve.bias is not None:
        nn.init.zeros_(convolve.bias)
    layers = nn.Sequential(convolve)
    if norm:
        layers.append(nn.BatchNorm2d(outputs))
    if relu:
        layers.append(nn.ReLU(inplace=True))
    return layers


def fold_batch_norms(model: nn.Module) -> None:
    """For inference: a batch norm that follows a convolution becomes part of its weights."""
    for layers in [each for each in model.modules() if type(each) is nn.Sequential]:
        for at, (convolve, norm) in enumerate(pairwise(list(layers))):
            # A subclass might change its weights or outputs in ways that folding would break.
            if type(convolve) is not nn.Conv2d and type(convolve) is not WinogradConvolution:
                continue
            if any(each._forward_pre_hooks or each._forward_hooks for each in (convolve, norm)):
                continue  # so might a hook, as that of a spectral norm does
            if type(norm) is nn.BatchNorm2d and norm.track_running_stats:
                layers[at], layers[at + 1] = fuse_conv_bn_eval(convolve, norm), nn.Identity()


class ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, refine: Callable[[int], nn.Module]) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(inputs, outputs), convolution(outputs, outputs, relu=False), refine(outputs)
        )
        self.skip: nn.Module = nn.Identity()
        if inputs != outputs:
            self.skip = convolution(inputs, outputs, kernel=1, padding=0, relu=False)

    def forward(self, maps: Tensor) -> Tensor:
        return (self.body(maps) + self.skip(maps)).relu_()


def residual_blocks(
    inputs: int, outputs: int, count: int, refine: Callable[[int], nn.Module] = nn.Identity
) -> nn.Sequential:
    """`refine(outputs)` makes a module that ends the first block's body."""
    first = ResidualBlock(inputs, outputs, refine)
    rest = (ResidualBlock(outputs, outputs, nn.Identity) for _ in range(count - 1))
    return nn.Sequential(first, *rest)
