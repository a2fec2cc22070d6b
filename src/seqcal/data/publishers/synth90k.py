"""Reads Synth90K (MJSynth): millions of rendered words, each with its label in its file name."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal

from seqcal.data.publishers.annotations import Line, image_name, line_pieces
from seqcal.data.publishers.crops import CropSet
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import Crop

LINE = re.compile(r"(?P<image>(?:\S*/)?\d+_(?P<label>[^/\s]+)_\d+\.jpg) +\d+")


class Synth90k(CropSet):
    nested: ClassVar[bool] = True

    split: Literal["train", "validation", "test"]
    labels: Path | None = None
    """A list within `path` to read instead of the split's own."""

    @property
    def standard_name(self) -> str:
        return f"Synth90K_{self.split}"

    def wanted(self) -> list[str]:
        return ["synth90k/*"]

    def bundled(self) -> str | None:
        split = "valid" if self.split == "validation" else self.split
        return None if self.labels else f"training/MJ/MJ_{split}"

    def annotations(self, folder: Path) -> Path:
        split = "val" if self.split == "validation" else self.split
        return folder / (self.labels or f"annotation_{split}.txt")

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder]

    def pieces(self, folder: Path) -> Iterator[Piece[Crop]]:
        return line_pieces(self.annotations(folder), self.images_per_part, _crop)


def _crop(line: Line) -> Crop:
    if not (match := LINE.fullmatch(line.text)):
        raise line.fault("a line like './1/2/3_Word_456.jpg 456'")
    return Crop(image_name(match["image"], line.place), match["label"])
