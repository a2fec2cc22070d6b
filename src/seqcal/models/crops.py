"""The published models' preprocessing. Pixels stay bytes until they reach the device."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

import cv2
import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

from seqcal.data.images import Pixels, decode

PILLOW_FORMATS = ("JPEG", "PNG", "BMP")


@dataclass(frozen=True)
class BicubicGreyCrops:
    """Grey and stretched by Pillow, whose very pixels DTRB's weights were trained on."""

    height: int
    width: int

    def __call__(self, files: Sequence[bytes]) -> Pixels:
        batch = np.empty((len(files), self.height, self.width), np.uint8)
        for row, data in zip(batch, files, strict=True):
            resized = _grey(data).resize((self.width, self.height), Image.Resampling.BICUBIC)
            row[:] = np.asarray(resized)
        return batch


def _grey(data: bytes) -> Image.Image:
    try:
        image = Image.open(BytesIO(data), formats=PILLOW_FORMATS)
        if not image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
            return image.convert("L")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        pass
    # OpenCV decides what counts as an image, so that no sample in a store stops a run.
    return Image.fromarray(decode(data)).convert("L")


@dataclass(frozen=True)
class BilinearColourCrops:
    """RGB, stretched by OpenCV."""

    height: int
    width: int

    def __call__(self, files: Sequence[bytes]) -> Pixels:
        batch = np.empty((len(files), self.height, self.width, 3), np.uint8)
        for row, data in zip(batch, files, strict=True):
            row[:] = cv2.resize(decode(data), (self.width, self.height))
        return batch


class ScalePixels(nn.Module):
    """From a batch of crops to [samples, channels, height, width] in [-1, 1]."""

    def forward(self, crops: Tensor) -> Tensor:
        channels_last = crops[..., None] if crops.ndim == 3 else crops
        return channels_last.permute(0, 3, 1, 2).to(torch.float32) / 127.5 - 1
