"""Reads ReCTS: a JSON file for each scene, with a quadrilateral for each line of text."""

from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, Field, TypeAdapter

from seqcal.data.publishers.annotations import read_json
from seqcal.data.publishers.chinese import FilePerScene
from seqcal.data.publishers.outlines import polygon
from seqcal.data.publishers.words import Word, marked_word


class TextLine(BaseModel):
    transcription: str
    points: list[float] = Field(min_length=8, max_length=8)
    ignore: bool


class Signboard(BaseModel):
    lines: list[TextLine]


SIGNBOARD = TypeAdapter(Signboard)


class Rects(FilePerScene):
    title: ClassVar[str] = "ReCTS"
    suffix: ClassVar[str] = ".json"

    def wanted(self) -> list[str]:
        return ["rects/*"]

    def annotations(self, folder: Path) -> Path:
        return folder / "gt_unicode"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "img"]

    def words(self, path: Path) -> list[Word]:
        lines = read_json(path, SIGNBOARD).lines
        return [
            marked_word(each.transcription, polygon(each.points), each.ignore) for each in lines
        ]
