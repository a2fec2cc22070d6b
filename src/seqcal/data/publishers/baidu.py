"""Reads LSVT and ArT, which Baidu publishes alike: one JSON file of every image's polygons."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, TypeAdapter

from seqcal.data.publishers.annotations import image_name, read_json
from seqcal.data.publishers.chinese import UndividedSet
from seqcal.data.publishers.outlines import polygon
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import Scene, Word, marked_word


class Region(BaseModel):
    transcription: str
    points: list[tuple[float, float]]
    illegibility: bool

    def word(self) -> Word:
        return marked_word(self.transcription, polygon(self.points), self.illegibility)


class BaiduSet(UndividedSet):
    def pieces(self, folder: Path) -> Iterator[Piece[Scene]]:
        path = self.annotations(folder)
        scenes = [
            Scene(image_name(f"{key}.jpg", f"{path}, at {key}"), [each.word() for each in regions])
            for key, regions in read_json(path, TypeAdapter(dict[str, list[Region]])).items()
            if self.takes(_photograph(key))
        ]
        return self.parsed_pieces(scenes)


class Lsvt(BaiduSet):
    title: ClassVar[str] = "LSVT"

    def wanted(self) -> list[str]:
        return ["lsvt/*"]

    def annotations(self, folder: Path) -> Path:
        return folder / "train_full_labels.json"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "train_full_images_0", folder / "train_full_images_1", folder]


class Art(BaiduSet):
    """Its images are loose crops, each with the polygon of its text."""

    title: ClassVar[str] = "ArT"
    images_per_part: ClassVar[int] = 5000

    def wanted(self) -> list[str]:
        return ["art/*"]

    def annotations(self, folder: Path) -> Path:
        return folder / "train_task2_labels.json"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "train_task2_images"]


def _photograph(key: str) -> str:
    """ArT's `gt_7_2` is a crop of the photograph `gt_7`."""
    return "_".join(key.split("_")[:2])
