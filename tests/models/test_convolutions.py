import pytest
import torch
from torch import nn
from torch.nn import functional

from seqcal.models.convolutions import fold_batch_norms
from seqcal.models.dtrb import CRNN, TRBC
from seqcal.models.small import SmallCtc
from seqcal.models.winograd import LEAST_PIXELS, WinogradConvolution


def results(convolve, maps, layer):
    output = convolve(maps)
    pull = torch.randn(output.shape, generator=torch.Generator().manual_seed(0))
    return output, *torch.autograd.grad(output, [maps, *layer.parameters()], pull.to(output.dtype))


def directly(layer):
    return lambda maps: functional.conv2d(maps, layer.weight, layer.bias, padding=1)


@pytest.mark.parametrize(("height", "width"), [(4, 26), (8, 8), (1, 3), (7, 13)])
def test_winograds_outputs_and_gradients_equal_the_direct_ones(height, width):
    torch.manual_seed(0)
    layer = WinogradConvolution(3, 5, bias=True).double()
    maps = torch.randn(LEAST_PIXELS // (height * width) + 1, 3, height, width).double()
    maps.requires_grad_()
    torch.testing.assert_close(results(layer, maps, layer), results(directly(layer), maps, layer))


@pytest.mark.parametrize(("half", "most"), [(False, 3e-6), (True, 0.02)])
def test_winograds_rounding_is_as_the_manual_says(half, most):
    torch.manual_seed(0)
    layer = WinogradConvolution(128, 128, bias=False)
    maps = torch.randn(10, 128, 4, 26).relu().requires_grad_()
    rounded = results(
        torch.autocast("cpu", torch.bfloat16, enabled=half)(layer.forward), maps, layer
    )
    exact = results(directly(layer.double()), maps.double(), layer)
    assert all((a - b).norm() < most * b.norm() for a, b in zip(rounded, exact, strict=True))


@pytest.mark.parametrize("kind", [SmallCtc, CRNN, TRBC])
@torch.no_grad()
def test_folding_removes_every_batch_norm_and_changes_no_logit(kind):
    torch.manual_seed(0)
    model = kind(5, 8) if kind is SmallCtc else kind(5, 8, "reduced")
    crops = torch.randint(256, (10, 32, 100), dtype=torch.uint8)
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = None
            layer.weight.uniform_(0.5, 2)
            layer.bias.normal_()
    model(crops)
    expected = model.eval()(crops).logits
    fold_batch_norms(model)
    assert not any(isinstance(layer, nn.BatchNorm2d) for layer in model.modules())
    torch.testing.assert_close(model(crops).logits, expected, atol=1e-4, rtol=0)


def test_a_convolution_whose_hook_makes_its_weights_is_not_folded():
    layers = nn.Sequential(nn.utils.spectral_norm(nn.Conv2d(1, 2, 3)), nn.BatchNorm2d(2)).eval()
    maps = torch.ones(1, 1, 4, 4)
    before = layers(maps)
    fold_batch_norms(layers)
    assert torch.equal(layers(maps), before)


def test_winograd_refuses_a_second_derivative_that_it_would_get_wrong():
    maps = torch.ones(1, 2, 4, LEAST_PIXELS, requires_grad=True)
    energy = WinogradConvolution(2, 2, bias=False)(maps).square().sum()
    (gradient,) = torch.autograd.grad(energy, maps, create_graph=True)
    with pytest.raises(RuntimeError, match="differentiate twice"):
        gradient.sum().backward()
