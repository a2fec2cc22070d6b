"""How the ink looks in a photograph: colours, textures, light, and a poor camera."""

from functools import cache
from random import Random

import cv2
import numpy as np
from cv2.typing import MatLike

from seqcal.data.images import encode

TEXTURE_SIZE = 256


def photograph(ink: MatLike, difficulty: float, random: Random) -> bytes:
    """A JPEG of the ink, painted on a surface."""
    image = _degrade(_paint(ink, difficulty, random), difficulty, random)
    quality = max(20, round(95 - 55 * difficulty * random.random()))
    return encode(np.asarray(image, np.uint8), quality)


def _paint(ink: MatLike, difficulty: float, random: Random) -> MatLike:
    """Mix four layers by one colour matrix: the ink, its outline or shadow, texture and light."""
    contrast = random.uniform(max(15, 90 - 55 * difficulty), 220)
    dark = random.uniform(0, 255 - contrast)
    ground, figure = random.choice([(dark, dark + contrast), (dark + contrast, dark)])
    surface = _colour(ground, random)
    roughness = contrast * difficulty * random.choice([0.05, 0.15, 0.3, 0.7]) * random.random()
    texture = np.array([roughness * random.uniform(0.6, 1.4) for _ in range(3)])
    light = np.full(3, contrast * difficulty * random.gauss(0, 0.4))
    edge = _colour(random.uniform(0, 255), random)
    # An edge as bright as the ink would only smear the letters.
    edge = edge if abs(edge.mean() - figure) > contrast / 2 else surface

    layers = [
        ink,
        _edge(ink, random),
        _patch(_textures(), ink, random),
        _patch(_lights(), ink, random),
    ]
    shades = np.array([_colour(figure, random) - surface, edge - surface, texture, light]) / 255
    matrix = np.column_stack([*shades, surface - (texture + light) / 2])
    return cv2.transform(cv2.merge(layers), matrix)


def _colour(brightness: float, random: Random) -> MatLike:
    """A random RGB colour that turns into this grey."""
    saturation = min(brightness, 255 - brightness, 90) * random.random()
    red, blue = random.uniform(-saturation, saturation), random.uniform(-saturation, saturation)
    return brightness + np.array([red, -(0.299 * red + 0.114 * blue) / 0.587, blue])


def _edge(ink: MatLike, random: Random) -> MatLike:
    kind = random.random()
    if kind < 0.12:
        size = random.choice([3, 3, 5])
        return cv2.subtract(cv2.dilate(ink, np.ones((size, size), np.uint8)), ink)
    if kind < 0.27:
        shift = np.array([[1, 0, random.uniform(-3, 3)], [0, 1, random.uniform(-2, 3)]])
        return cv2.subtract(cv2.warpAffine(ink, shift, ink.shape[::-1]), ink)
    return np.zeros_like(ink)


def _degrade(image: MatLike, difficulty: float, random: Random) -> MatLike:
    height, width = image.shape[:2]
    kind, strength = random.random(), difficulty * random.random()
    if kind < 0.45:
        across, down = (0.3 + 1.9 * strength * random.uniform(0.6, 1) for _ in range(2))
        image = cv2.GaussianBlur(image, (0, 0), sigmaX=across, sigmaY=down)
    elif kind < 0.6:
        image = cv2.filter2D(image, -1, _streak(1 + 7 * strength, random))
    if random.random() < 0.35 * difficulty:
        scale = random.uniform(0.4, 0.9)
        small = (round(width * scale), round(height * scale))
        image = cv2.resize(image, small, interpolation=cv2.INTER_AREA)
    if random.random() < 0.15:  # cameras sharpen, which leaves a halo
        image = cv2.addWeighted(image, 2, cv2.blur(image, (5, 5)), -1, 0)
    gain = 0.25 * difficulty * random.random() ** 2
    return cv2.addWeighted(image, 1, _patch(_noise(), image, random), gain, -128 * gain)


def _streak(length: float, random: Random) -> MatLike:
    """The kernel of a motion blur."""
    size = int(length) | 1
    kernel = np.zeros((size, size), np.float32)
    rise = random.randrange(size)
    cv2.line(kernel, (0, rise), (size - 1, size - 1 - rise), 1.0)
    return kernel / kernel.sum()


def _patch(sheets: list[MatLike], like: MatLike, random: Random) -> MatLike:
    height, width = like.shape[:2]
    y, x = random.randrange(TEXTURE_SIZE - height), random.randrange(TEXTURE_SIZE - width)
    return random.choice(sheets)[y : y + height, x : x + width]


def _field(random: np.random.Generator, rows: int, columns: int, interpolation: int) -> MatLike:
    coarse = random.integers(0, 256, (rows, columns), np.uint8)
    return cv2.resize(coarse, (TEXTURE_SIZE, TEXTURE_SIZE), interpolation=interpolation)


@cache
def _textures() -> list[MatLike]:
    """Grain, clouds, planks and tiles: pairs of random fields, smooth or hard, at any scale."""
    random = np.random.default_rng(0)

    def field() -> MatLike:
        rows, columns = np.exp(random.uniform(0.7, 5, 2)).astype(int)
        return _field(
            random, rows, columns, random.choice([cv2.INTER_CUBIC, cv2.INTER_NEAREST]).item()
        )

    return [cv2.addWeighted(field(), 0.65, field(), 0.35, 0) for _ in range(96)]


@cache
def _lights() -> list[MatLike]:
    random = np.random.default_rng(1)
    return [_field(random, 5, 5, cv2.INTER_CUBIC) for _ in range(16)]


@cache
def _noise() -> list[MatLike]:
    noise = np.random.default_rng(2).normal(128, 40, (4, TEXTURE_SIZE, TEXTURE_SIZE, 3))
    return list(noise.clip(0, 255).astype(np.uint8))
