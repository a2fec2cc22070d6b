"""Reads SVT-Perspective: cropped words, and a list of their labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from seqcal.data.publishers.annotations import Line, image_name, line_pieces
from seqcal.data.publishers.crops import CropSet
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import Crop


class Svtp(CropSet):
    split: Literal["test"] = "test"

    @property
    def standard_name(self) -> str:
        return "SVTP"

    def wanted(self) -> list[str]:
        return ["svtp/*"]

    def bundled(self) -> str | None:
        return "evaluation/SVTP"

    def annotations(self, folder: Path) -> Path:
        return folder / "gt.txt"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "par1"]

    def pieces(self, folder: Path) -> Iterator[Piece[Crop]]:
        return line_pieces(self.annotations(folder), self.images_per_part, _crop)


def _crop(line: Line) -> Crop:
    image, _, label = line.text.partition(" ")
    if not label:
        raise line.fault("a file name, a space and a label")
    return Crop(image_name(image, line.place).removeprefix("par1/"), label)
