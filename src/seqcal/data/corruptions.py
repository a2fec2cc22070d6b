"""Image corruptions, as Hendrycks and Dietterich defined them for ImageNet-C.

Each takes a uint8 RGB crop of any size and a severity from 1 to 5, and returns a new crop.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from seqcal.data.images import Pixels
from seqcal.errors import InputError

Floats = NDArray[np.floating]
Level = TypeVar("Level")

SEVERITIES = (1, 2, 3, 4, 5)


class _Splash(NamedTuple):
    """Drops form where a smoothed normal field exceeds the threshold."""

    mean: float
    deviation: float
    smoothing: float
    threshold: float
    water_strength: float | None  # None for mud


_SPECKLE_DEVIATIONS = (0.15, 0.2, 0.35, 0.45, 0.6)
_BLUR_SIGMAS = (1, 2, 3, 4, 6)
_SATURATION_GAINS_AND_OFFSETS = ((0.3, 0.0), (0.1, 0.0), (2.0, 0.0), (5.0, 0.1), (20.0, 0.2))
_SPLASHES = (
    _Splash(0.65, 0.3, 4, 0.69, 0.6),
    _Splash(0.65, 0.3, 3, 0.68, 0.6),
    _Splash(0.65, 0.3, 2, 0.68, 0.5),
    _Splash(0.65, 0.3, 1, 0.65, None),
    _Splash(0.67, 0.4, 1, 0.65, None),
)
_WHITE = np.ones(3)
_WATER_COLOUR = np.array([175, 238, 238]) / 255
_MUD_COLOUR = np.array([63, 42, 20]) / 255
_EMBOSS = np.array([[-2, -1, 0], [-1, 1, 1], [0, 1, 2]], dtype=np.float32)


def speckle_noise(image: Pixels, severity: int, random: RandomState) -> Pixels:
    """Add noise in proportion to the brightness of each pixel and channel."""
    deviation = _at(severity, _SPECKLE_DEVIATIONS)
    pixels = image / 255
    return _to_bytes(pixels + random.standard_normal(image.shape) * deviation * pixels)


def gaussian_blur(image: Pixels, severity: int, random: RandomState) -> Pixels:
    """Blur by a fixed number of pixels, so that small crops suffer most."""
    return _to_bytes(_smooth(image / 255, _at(severity, _BLUR_SIGMAS)))


def spatter(image: Pixels, severity: int, random: RandomState) -> Pixels:
    """Splash with water (severity 1 to 3) or mud (4 and 5)."""
    splash = _at(severity, _SPLASHES)
    field = random.normal(splash.mean, splash.deviation, image.shape[:2])
    depth = _smooth(field, splash.smoothing)
    depth[depth < splash.threshold] = 0
    if splash.water_strength is None:
        cover = _mud_cover(depth)
        return _to_bytes(image / 255 * _tinted(1 - cover, _WHITE) + _tinted(cover, _MUD_COLOUR))
    glint = _water_glint(depth)
    if not (brightest := glint.max()):  # small crops can stay dry
        return image.copy()
    glint *= splash.water_strength / brightest
    return _to_bytes(image / 255 + _tinted(glint, _WATER_COLOUR))


def saturate(image: Pixels, severity: int, random: RandomState) -> Pixels:
    """Drain colour (severity 1 and 2) or intensify it (3 to 5)."""
    gain, offset = _at(severity, _SATURATION_GAINS_AND_OFFSETS)
    hsv = cv2.cvtColor(image / np.float32(255), cv2.COLOR_RGB2HSV)
    hsv[..., 1] = np.clip(hsv[..., 1] * gain + offset, 0, 1)
    return _to_bytes(np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), dtype=np.float32))


def _mud_cover(depth: Floats) -> Floats:
    """Opacity from 0 to 1. Only the cores of the larger drops survive."""
    cover = _smooth((depth > 0).astype(np.float64), 1.5)
    cover[cover < 0.8] = 0
    return cover


def _water_glint(depth: Floats) -> Floats:
    """Unscaled brightness of drops lit from one side: their distance from a rim, embossed."""
    drops = _to_bytes(depth)
    rims = cv2.Canny(drops, 50, 150)
    distance = np.minimum(cv2.distanceTransform(255 - rims, cv2.DIST_L2, 5), 20)
    relief = cv2.equalizeHist(cv2.blur(distance, (3, 3)).astype(np.uint8))
    light = cv2.blur(cv2.filter2D(relief, cv2.CV_8U, _EMBOSS), (3, 3))
    return np.multiply(drops, light, dtype=np.float64)


def _tinted(grey: Floats, colour: Floats) -> Floats:
    """As `grey[..., None] * colour`, which NumPy computes slowly, three numbers at a time."""
    return np.asarray(cv2.merge([grey * channel for channel in colour]), dtype=np.float64)


def _smooth(values: Floats, sigma: float) -> Floats:
    width = 2 * int(4 * sigma + 0.5) + 1
    smoothed = cv2.GaussianBlur(values, (width, width), sigma, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(smoothed, dtype=np.float64)


def _to_bytes(pixels: Floats) -> Pixels:
    # ImageNet-C truncates; rounding would brighten every image by half a level.
    return (pixels.clip(0, 1) * 255).astype(np.uint8)


def _at(severity: int, levels: Sequence[Level]) -> Level:
    if isinstance(severity, bool) or severity not in SEVERITIES:
        raise InputError(f"severity must be a whole number from 1 to 5, not {severity!r}")
    return levels[SEVERITIES.index(severity)]
