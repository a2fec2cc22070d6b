"""The convolutional parts from which the published encoders are built."""

from collections.abc import Callable

from torch import Tensor, nn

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
