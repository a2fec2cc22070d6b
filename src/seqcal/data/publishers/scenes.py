"""The base of the datasets whose words must be cut out of scenes."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import cv2

from seqcal.data.images import Pixels, decode, encode
from seqcal.data.publishers.outlines import cut
from seqcal.data.publishers.published import Published, read_image
from seqcal.data.publishers.words import Scene, Word
from seqcal.data.source import Sample
from seqcal.errors import InputError

# Outlines are taken to refer to the pixels as stored, whatever turn the camera noted.
AS_STORED = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION


class SceneSet(Published[Scene]):
    images_per_part: ClassVar[int] = 500
    jpeg_quality: ClassVar[int | None] = 95
    """Of the stored crops. None stores them without loss."""

    def samples(self, record: Scene, image_folders: list[Path]) -> Iterator[Sample]:
        scene = _open(record.image, image_folders)
        for number, word in enumerate(record.words, start=1):
            crop = word.left_out or (scene if isinstance(scene, str) else self.crop(scene, word))
            sample = Sample(
                f"{self.dataset}/{record.image}/{number}", self.dataset, word.label, b""
            )
            if isinstance(crop, str):
                yield sample._replace(left_out=crop)
            else:
                yield sample._replace(data=encode(crop, self.jpeg_quality))

    def crop(self, scene: Pixels, word: Word) -> Pixels | str:
        """The word's pixels, or the reason for leaving it out."""
        crop = cut(scene, word.outline)
        return "empty box" if crop is None else crop


def _open(name: str, folders: list[Path]) -> Pixels | str:
    """The scene's pixels, or the reason for leaving its words out."""
    if not (data := read_image(name, folders)):
        return "missing scene"
    try:
        return decode(data, AS_STORED)
    except InputError:
        return "undecodable scene"
