"""Reads SynthText: words rendered into photographs, all annotated in one MATLAB file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from seqcal.data.publishers.annotations import image_name
from seqcal.data.publishers.matlab import read_variables
from seqcal.data.publishers.outlines import Points
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.scenes import SceneSet
from seqcal.data.publishers.words import Scene, Word
from seqcal.data.source import shares
from seqcal.errors import InputError


class SynthText(SceneSet):
    images_per_part: ClassVar[int] = 2000
    nested: ClassVar[bool] = True

    @property
    def standard_name(self) -> str:
        return "SynthText"

    def wanted(self) -> list[str]:
        return ["synthtext/*"]

    def bundled(self) -> str | None:
        return "training/ST"

    def annotations(self, folder: Path) -> Path:
        return folder / "gt.mat"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder]

    def pieces(self, folder: Path) -> Iterator[Piece[Scene]]:
        path = self.annotations(folder)
        names, texts, boxes = read_variables(path, "imnames", "txt", "wordBB")
        if not len(names) == len(texts) == len(boxes):
            raise InputError(f"{path}: imnames, txt and wordBB differ in length")
        for numbers in shares(range(len(names)), self.images_per_part):
            entries = (
                _entry(names[n], texts[n], boxes[n], f"{path}, image {n + 1}") for n in numbers
            )
            images, labels, corners = zip(*entries, strict=True)
            # Packed, since an object for each of seven million words would take gigabytes.
            yield partial(_scenes, images, labels, np.concatenate(corners))


def _entry(name: Any, text: Any, boxes: Any, place: str) -> tuple[str, str, Points]:
    try:
        image, labels = str(name.item()), " ".join(text.ravel()).split()
        if boxes.size and boxes.shape[:2] != (2, 4):
            raise ValueError(f"wordBB has the shape {boxes.shape}")
        # MATLAB drops the last axis where there is one word.
        corners = boxes.astype(np.float32).reshape(2, 4, -1).transpose()
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{place}: expected a name, text and 2x4xN corners: {error}") from None
    if len(labels) != len(corners):
        raise InputError(f"{place}: txt has {len(labels)} words, and wordBB {len(corners)}")
    return image_name(image, place), " ".join(labels), corners


def _scenes(images: tuple[str, ...], labels: tuple[str, ...], corners: Points) -> Iterator[Scene]:
    outlines = iter(np.ascontiguousarray(corners))
    for image, text in zip(images, labels, strict=True):
        yield Scene(image, [Word(label, next(outlines)) for label in text.split()])
