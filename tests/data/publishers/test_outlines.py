"""Cutting boxes, quadrilaterals and polygons out of a scene."""

import cv2
import numpy as np
import pytest

from seqcal.data.publishers.outlines import Box, cut, polygon

SCENE = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)


@pytest.mark.parametrize(
    "outline",
    [
        Box(10, 5, 30, 10),
        polygon([10, 5, 40, 5, 40, 15, 10, 15]),
        polygon([10, 5, 10, 15, 40, 15, 40, 5]),
        polygon([10, 5, 40, 15, 40, 5, 10, 15]),
        polygon([40, 15, 25, 12, 10, 15, 10, 5, 25, 7, 40, 5]),
    ],
    ids=["box", "quadrilateral", "anticlockwise", "crossed", "polygon"],
)
def test_a_level_outline_gives_the_very_pixels(outline):
    assert np.array_equal(cut(SCENE, outline), SCENE[5:15, 10:40])


def test_a_quadrilateral_starts_at_the_top_left_of_its_text():
    upside_down = polygon([40, 15, 10, 15, 10, 5, 40, 5])
    assert np.array_equal(cut(SCENE, upside_down), SCENE[5:15, 10:40][::-1, ::-1])


@pytest.mark.parametrize("degrees", [-30, 30])
@pytest.mark.parametrize("extra", [[], [[30, 60]]], ids=["quadrilateral", "polygon"])
def test_a_slanted_word_is_set_level(degrees, extra):
    level = np.zeros((120, 120, 3), np.uint8)
    level[50:70, 30:60, 0] = level[50:70, 60:90, 2] = 255
    turn = cv2.getRotationMatrix2D((60, 60), degrees, 1)
    points = polygon([[30, 50], [90, 50], [90, 70], [30, 70], *extra])
    crop = cut(cv2.warpAffine(level, turn, (120, 120)), polygon(cv2.transform(points[None], turn)))
    assert crop.shape == (20, 60, 3)
    assert abs(crop[2:-2, 2:-2].astype(int) - level[52:68, 32:88]).mean() < 3


@pytest.mark.parametrize(
    "outline", [Box(-5, 30, 99, 99), polygon([-5, 30, 99, 30, 99, 99, -5, 99])]
)
def test_an_outline_past_the_edge_is_clipped(outline):
    assert np.array_equal(cut(SCENE, outline), SCENE[30:])


@pytest.mark.parametrize(
    "outline",
    [
        Box(10, 5, 0, 10),
        Box(10, 5, -20, 10),
        Box(-30, 5, 20, 10),
        Box(60, 5, 20, 10),
        Box(10, 5, float("nan"), 10),
        polygon([]),
        polygon([1, 1, 5, 5, 9, 9, 20, 20]),
        polygon([70, 5, 90, 5, 90, 15, 70, 15]),
        polygon([10, 5, 40, 5, 40, 5.2, 10, 5.2]),
        polygon([10, 5, 40, 5, 40, np.inf, 10, 15]),
    ],
)
def test_an_outline_without_area_in_the_scene_gives_nothing(outline):
    assert cut(SCENE, outline) is None
