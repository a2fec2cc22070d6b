"""Reads RCTW-17: a text file for each scene, with a quadrilateral on each line."""

import re
from pathlib import Path
from typing import ClassVar

from seqcal.data.publishers.annotations import Line, Lines
from seqcal.data.publishers.chinese import FilePerScene
from seqcal.data.publishers.outlines import polygon
from seqcal.data.publishers.words import Word, marked_word

LINE = re.compile(r'(?P<corners>(?:-?\d+(?:\.\d+)?, *){8})(?P<difficult>\d+), *"(?P<label>.*)"')


class Rctw(FilePerScene):
    title: ClassVar[str] = "RCTW"
    suffix: ClassVar[str] = ".txt"

    def wanted(self) -> list[str]:
        return ["rctw/*"]

    def annotations(self, folder: Path) -> Path:
        return folder / "train_gts"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "train_images"]

    def words(self, path: Path) -> list[Word]:
        return [_word(line) for line in Lines(path)]


def _word(line: Line) -> Word:
    if not (match := LINE.fullmatch(line.text)):
        raise line.fault("eight coordinates, a difficulty flag and a label in double quotes")
    corners = polygon([float(number) for number in match["corners"].split(",")[:8]])
    return marked_word(match["label"], corners, int(match["difficult"]) != 0)
