"""The corruptions, held to imgaug's output.

imgaug_corruptions.json comes from imaug 0.4.3 (the maintained fork of imgaug) with
imagecorruptions-imaug 1.1.5. For each corruption and severity it has the channel means and the
`SAMPLED` pixels, flattened, of

    imgaug.augmenters.imgcorruptlike.apply_NAME(crop(40, 96), severity, seed=7)
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.random import RandomState

from seqcal.data.corruptions import gaussian_blur, saturate, spatter, speckle_noise
from seqcal.errors import InputError

IMGAUG = json.loads(Path(__file__).with_name("imgaug_corruptions.json").read_bytes())
SAMPLED = np.s_[::13, ::19]  # 4 x 6 pixels, which include every edge and corner

each_corruption = pytest.mark.parametrize(
    "corrupt", [speckle_noise, gaussian_blur, spatter, saturate]
)
each_severity = pytest.mark.parametrize("severity", [1, 2, 3, 4, 5])


def crop(height, width):
    """Dark strokes on a background that varies in hue, saturation and brightness."""
    y, x = np.mgrid[:height, :width]
    colours = np.stack([90 + 3 * x % 150, 100 + 5 * y % 130, 110 + (x + 2 * y) % 110], axis=-1)
    colours[(x + y // 3) % 14 > 9] //= 4
    return colours.astype(np.uint8)


@each_corruption
@each_severity
def test_matches_imgaug(corrupt, severity):
    expected = IMGAUG[f"{corrupt.__name__} {severity}"]
    result = corrupt(crop(40, 96), severity, RandomState(7)).astype(int)
    # A value that is whole but for float error can be truncated to either side.
    np.testing.assert_allclose(result[SAMPLED].ravel(), expected["pixels"], rtol=0, atol=1)
    np.testing.assert_allclose(result.mean(axis=(0, 1)), expected["means"], rtol=0, atol=0.3)


@each_corruption
@each_severity
@pytest.mark.parametrize("size", [(1, 1), (3, 200), (200, 1), (130, 500)])
def test_any_size_keeps_its_shape_and_leaves_the_input_alone(corrupt, severity, size):
    image = crop(*size)
    result = corrupt(image, severity, RandomState(0))
    assert (result.shape, result.dtype) == (image.shape, np.uint8)
    assert not np.shares_memory(result, image)
    np.testing.assert_array_equal(image, crop(*size))


@each_corruption
def test_a_view_gives_the_same_result_as_its_copy(corrupt):
    view = crop(40, 96).transpose(1, 0, 2)[::-1, ::2, ::-1]
    np.testing.assert_array_equal(
        corrupt(view, 3, RandomState(0)), corrupt(view.copy(), 3, RandomState(0))
    )


@pytest.mark.parametrize("severity", [1, 2, 3])
def test_a_crop_that_no_drop_hits_is_unchanged(severity):
    image = crop(4, 6)
    results = [spatter(image, severity, RandomState(seed)) for seed in range(50)]
    assert any(np.array_equal(result, image) for result in results)
    assert all((result >= image - 1).all() for result in results), "water only adds light"


@each_corruption
@pytest.mark.parametrize("severity", [0, 6, -1, 2.5, "3", True, None])
def test_a_bad_severity_is_refused(corrupt, severity):
    with pytest.raises(InputError, match="from 1 to 5"):
        corrupt(crop(4, 4), severity, RandomState(0))
