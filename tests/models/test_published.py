from io import BytesIO

import numpy as np
import pytest
import torch
from PIL import Image

from seqcal.data.images import encode
from seqcal.errors import InputError
from seqcal.models.crops import BicubicGreyCrops, BilinearColourCrops, ScalePixels
from seqcal.models.dtrb import CRNN, TRBA, TRBC
from seqcal.models.master import MASTER
from seqcal.models.tps import Tps

# MASTER-pytorch with unshared layers and 36 symbols, less what it builds and we have no use for:
# an encoder that it never runs, 2 more embeddings, and outputs for padding, start and unknown.
MASTER_PARAMETERS = 69_329_499 - 9_452_032 - 2 * 512 - 3 * 513


def saved(pixels, form):
    file = BytesIO()
    Image.fromarray(pixels).save(file, form)
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "parameters", "crop", "frames"),
    [
        (TRBA, 49_555_182, (32, 100), (26, 256)),
        (TRBC, 48_858_093, (32, 100), (26, 256)),
        (CRNN, 8_451_621, (32, 100), (24, 256)),
        (MASTER, MASTER_PARAMETERS, (48, 160, 3), (240, 512)),
    ],
)
def test_published_sizes(kind, parameters, crop, frames):
    model = kind(37, 25).eval().requires_grad_(False)
    assert sum(parameter.numel() for parameter in model.parameters()) == parameters
    inputs = model.preprocess([encode(np.zeros((9, 9, 3), np.uint8))])
    assert inputs.shape[1:] == crop
    assert model.encoder(torch.from_numpy(inputs)).shape[1:] == frames


def test_the_published_spline_starts_on_a_slanted_band():
    # Bilinear sampling of a ramp returns the place that was sampled.
    heights = torch.linspace(-1, 1, 32)[:, None].expand(1, 1, 32, 100)
    sampled = Tps(32, 100, 16).eval()(heights)[0, 0]
    x, y = (torch.arange(100) + 0.5) / 50 - 1, (torch.arange(32) + 0.5) / 16 - 1
    torch.testing.assert_close(sampled, (y[:, None] - x) / 2, atol=1e-4, rtol=0)


def test_the_spline_keeps_single_precision_under_autocast():
    tps, crops = Tps(32, 100, 16, steady=True).eval(), torch.rand(2, 1, 32, 100)
    with torch.autocast("cpu", torch.bfloat16):
        mixed = tps(crops)
    assert torch.equal(mixed, tps(crops))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "BMP", "TIFF"])
def test_grey_crops_are_pillows_bicubic_ones(form):
    data = saved(np.random.default_rng(0).integers(256, size=(45, 71, 3), dtype=np.uint8), form)
    expected = Image.open(BytesIO(data)).convert("L").resize((100, 32), Image.Resampling.BICUBIC)
    np.testing.assert_array_equal(BicubicGreyCrops(32, 100)([data])[0], expected)


def test_sixteen_bit_grey_is_scaled_rather_than_clipped():
    data = saved(np.full((8, 8), 100 * 257, np.uint16), "PNG")
    assert (BicubicGreyCrops(4, 4)([data]) == 100).all()


def test_colour_crops_reach_the_network_as_rgb_between_minus_one_and_one():
    red = np.full((5, 5, 3), [255, 0, 0], np.uint8)
    scaled = ScalePixels()(torch.from_numpy(BilinearColourCrops(2, 4)([encode(red)])))
    assert scaled.shape == (1, 3, 2, 4)
    assert scaled[0, :, 0, 0].tolist() == [1, -1, -1]


@pytest.mark.parametrize("kind", [BicubicGreyCrops, BilinearColourCrops])
@pytest.mark.parametrize("data", [b"", b"text", b"\x89PNG\r\n\x1a\n cut"])
def test_what_is_no_image_is_refused(kind, data):
    with pytest.raises(InputError, match="not an image"):
        kind(4, 4)([data])
