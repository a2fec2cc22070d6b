"""From the bytes of an image file to pixels, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from seqcal.errors import InputError

Pixels = NDArray[np.uint8]

cv2.setNumThreads(0)  # crops are tiny, so threads cost more than they give


def decode(data: bytes, mode: int = cv2.IMREAD_COLOR_RGB) -> Pixels:
    try:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), mode)
    except cv2.error:
        pixels = None
    if pixels is None:
        raise InputError("not an image that can be decoded")
    return np.asarray(pixels, np.uint8)


def inspect(data: bytes) -> float:
    """An image has no duration."""
    decode(data, cv2.IMREAD_GRAYSCALE)
    return 0.0


def encode(rgb: Pixels, jpeg_quality: int | None = None) -> bytes:
    """As JPEG, or without a quality as BMP, which loses nothing and is the fastest to read."""
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    if jpeg_quality is None:
        return cv2.imencode(".bmp", bgr)[1].tobytes()
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality])[1].tobytes()


def altered(data: bytes, change: Callable[[Pixels], Pixels]) -> bytes:
    return encode(change(decode(data)))


@dataclass(frozen=True)
class GreyCrops:
    """A text model's preprocessing: grey, stretched to one size."""

    height: int = 32
    width: int = 100

    def __call__(self, files: Sequence[bytes]) -> Pixels:
        batch = np.empty((len(files), self.height, self.width), np.uint8)
        for row, data in zip(batch, files, strict=True):
            row[:] = self._resize(decode(data, cv2.IMREAD_GRAYSCALE))
        return batch

    def _resize(self, grey: cv2.typing.MatLike) -> cv2.typing.MatLike:
        # Interpolation aliases when it shrinks a side by much; averaging does not.
        height, width = grey.shape
        if height > 1.25 * self.height or width > 1.25 * self.width:
            smaller = (min(width, self.width), min(height, self.height))
            grey = cv2.resize(grey, smaller, interpolation=cv2.INTER_AREA)
        return cv2.resize(grey, (self.width, self.height), interpolation=cv2.INTER_LINEAR)
