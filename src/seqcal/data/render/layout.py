"""Where the ink lies: a word among its neighbours, bent, seen at an angle and cropped."""

import math
from collections.abc import Callable
from functools import cache
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from seqcal.data.images import Pixels
from seqcal.data.render.fonts import CAP_HEIGHT, Font, paste

Points = NDArray[np.float32]
DrawText = Callable[[Random], str]

CROP_HEIGHT = 32
BORDER = 2 * CAP_HEIGHT
# The word's outline, sampled along its length so that it can follow a curve.
OUTLINE = np.array([[(x, y) for x in np.linspace(-0.5, 0.5, 5)] for y in (-0.5, 0.5)], np.float32)


def lay_out(
    text: str, font: Font, difficulty: float, random: Random, draw_text: DrawText, widest: int
) -> Pixels:
    """A crop's ink coverage, from 0 to 255. `draw_text` gives the neighbouring words."""
    tracking = random.uniform(2, 12) if random.random() < 0.12 else random.uniform(-1.5, 2)
    word = font.line(text, tracking)
    sign = _sign(word, font, tracking, difficulty, random, draw_text)
    height, width = word.shape

    radius = None
    if len(text) > 3 and random.random() < 0.07 * difficulty:
        radius = width / (random.uniform(0.3, 1.6) * random.choice([1, 1, -1]))
    outline = OUTLINE * np.array([width, height], np.float32)
    if radius:
        outline = _bend(outline, radius)
    view = _view(width, height, difficulty, random)
    left, top, right, bottom = _crop_box(cv2.perspectiveTransform(outline, view), random)

    crop_width = round(min(max(CROP_HEIGHT * (right - left) / (bottom - top), 16), widest))
    step_x, step_y = (right - left) / crop_width, (bottom - top) / CROP_HEIGHT
    crop_to_view = np.array([[step_x, 0, left], [0, step_y, top], [0, 0, 1]])
    sign_to_canvas = np.array([[1, 0, (sign.shape[1] - 1) / 2], [0, 1, (sign.shape[0] - 1) / 2]])
    places = cv2.perspectiveTransform(
        _pixel_centres(crop_width), cv2.invert(view)[1] @ crop_to_view
    )
    if radius:
        places = _unbend(places, radius)
    if max(step_x, step_y) > 1.6:  # sampling this sparsely would miss thin strokes
        sign = np.asarray(cv2.blur(sign, (round(step_x) or 1, round(step_y) or 1)), np.uint8)
    places = cv2.transform(places, sign_to_canvas)
    return np.asarray(cv2.remap(sign, places, None, cv2.INTER_LINEAR), np.uint8)


def _sign(
    word: Pixels,
    font: Font,
    tracking: float,
    difficulty: float,
    random: Random,
    draw_text: DrawText,
) -> Pixels:
    """The word in the middle of a canvas, with the words, lines and rules that crowd it."""
    height, width = word.shape
    sign = np.zeros((height + 2 * BORDER, width + 2 * BORDER), np.uint8)
    paste(sign, word, BORDER, BORDER)
    for before in (True, False):
        if random.random() < 0.2 * difficulty:
            line = font.line(draw_text(random) + draw_text(random), tracking)
            gap = random.randint(3, 14)
            y = BORDER - gap - line.shape[0] if before else BORDER + height + gap
            paste(sign, line, BORDER + (width - line.shape[1]) // 2 + random.randint(-30, 30), y)
        elif random.random() < 0.15 * difficulty:
            gap, thickness = random.randint(2, 12), random.choice([1, 2, 4, 8, 30])
            y = BORDER - gap - thickness if before else BORDER + height + gap
            sign[y : y + thickness] = random.randint(100, 255)
        if random.random() < 0.15 * difficulty:
            beside = font.line(draw_text(random)[:2], tracking)
            gap = random.randint(6, 14) + round(tracking)
            x = BORDER - gap - beside.shape[1] if before else BORDER + width + gap
            paste(sign, beside, x, BORDER + height - beside.shape[0])
    if random.random() < 0.15:  # a heavier cut of the font
        return np.asarray(cv2.dilate(sign, np.ones((2, random.randint(2, 3)), np.uint8)), np.uint8)
    return sign


def _view(width: int, height: int, difficulty: float, random: Random) -> NDArray[np.float64]:
    """The homography from the sign, centred on the word, to the photograph."""
    oblique = difficulty * (1.0 if random.random() < 0.45 else 0.15)
    # Scaled by the word's shape, so that a long word does not shrink to a thread in its crop.
    slope = random.gauss(0, 0.65 * oblique) * min(height / width, 0.4)
    slant = random.gauss(0, 0.04 + 0.13 * oblique) - slope * random.random()
    recession = min(max(random.gauss(0, 0.2 * oblique), -0.5), 0.5) / (width + height)
    return np.array([[random.uniform(0.7, 1.2), slant, 0], [slope, 1, 0], [recession, 0, 1]])


def _crop_box(outline: cv2.typing.MatLike, random: Random) -> tuple[float, float, float, float]:
    """A box around the word, as tight or as loose as people draw them."""
    corners = outline.reshape(-1, 2)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    looseness = CAP_HEIGHT * random.choice([0.08, 0.2, 0.35, 0.5])
    margins = [random.uniform(-0.1, 1) * looseness for _ in range(4)]
    return left - margins[0], top - margins[1], right + margins[2], bottom + margins[3]


def _bend(points: Points, radius: float) -> Points:
    """Wrap the x axis round a circle that touches it at the origin."""
    angle, distance = points[..., 0] / radius, radius - points[..., 1]
    return np.stack([distance * np.sin(angle), radius - distance * np.cos(angle)], axis=-1)


def _unbend(points: cv2.typing.MatLike, radius: float) -> Points:
    side = math.copysign(1, radius)
    x, y = side * points[..., 0], side * (radius - points[..., 1])
    return np.stack([radius * np.arctan2(x, y), radius - side * np.hypot(x, y)], axis=-1)


@cache
def _pixel_centres(width: int) -> Points:
    return (
        np.stack(np.meshgrid(np.arange(width), np.arange(CROP_HEIGHT)), -1).astype(np.float32) + 0.5
    )
