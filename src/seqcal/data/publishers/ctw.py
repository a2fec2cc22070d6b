"""Reads Chinese Text in the Wild: a line of JSON for each scene, outlining every character."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from seqcal.data.publishers.annotations import Line, image_name, line_pieces, parse_json
from seqcal.data.publishers.chinese import ChineseSet
from seqcal.data.publishers.outlines import polygon
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import IGNORED, Scene, Word


class Region(BaseModel):
    polygon: list[tuple[float, float]]


class Character(Region):
    text: str


class StreetView(BaseModel):
    file_name: str
    annotations: list[list[Character]]
    ignore: list[Region]


STREET_VIEW = TypeAdapter(StreetView)


class Ctw(ChineseSet):
    split: Literal["train", "validation"]

    @property
    def standard_name(self) -> str:
        return f"CTW_{self.split}"

    def wanted(self) -> list[str]:
        return ["ctw/*"]

    def annotations(self, folder: Path) -> Path:
        return folder / ("train.jsonl" if self.split == "train" else "val.jsonl")

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "images-trainval", folder]

    def pieces(self, folder: Path) -> Iterator[Piece[Scene]]:
        return line_pieces(self.annotations(folder), self.images_per_part, _scene)


def _scene(line: Line) -> Scene:
    view = parse_json(line.text, line.place, STREET_VIEW)
    words = [_joined(characters) for characters in view.annotations]
    unreadable = [Word("", polygon(region.polygon), IGNORED) for region in view.ignore]
    return Scene(image_name(view.file_name, line.place), words + unreadable)


def _joined(characters: list[Character]) -> Word:
    corners = [corner for character in characters for corner in character.polygon]
    # Closed, or a lone character would pass for a quadrilateral that starts at its top left.
    outline = polygon(corners + corners[:1])
    return Word("".join(character.text for character in characters), outline)
