"""Reads SVT and ICDAR 2003, which list each scene's boxes in the same kind of XML file."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal
from xml.etree import ElementTree

from seqcal.data.publishers.annotations import image_name
from seqcal.data.publishers.outlines import Box
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.scenes import SceneSet
from seqcal.data.publishers.words import Scene, Word, standard_filter
from seqcal.errors import InputError


class Tagset(SceneSet):
    jpeg_quality: ClassVar[int | None] = None
    nested: ClassVar[bool] = True

    split: Literal["train", "test"]

    def left_out(self, label: str) -> str:
        return ""

    def pieces(self, folder: Path) -> Iterator[Piece[Scene]]:
        path = self.annotations(folder)
        try:
            images = ElementTree.parse(path).findall("image")
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise InputError(f"{path}: not readable XML: {error}") from None
        scenes = [self._scene(image, f"{path}, image {n}") for n, image in enumerate(images, 1)]
        return self.parsed_pieces(scenes)

    def _scene(self, image: ElementTree.Element, place: str) -> Scene:
        rectangles = enumerate(image.iter("taggedRectangle"), start=1)
        words = [self._word(rectangle, f"{place}, box {n}") for n, rectangle in rectangles]
        return Scene(image_name(image.findtext("imageName", "").strip(), place), words)

    def _word(self, rectangle: ElementTree.Element, place: str) -> Word:
        try:
            box = Box(*(float(rectangle.attrib[name]) for name in Box._fields))
        except (KeyError, ValueError):
            raise InputError(
                f"{place}: expected numbers for x, y, width and height, not {rectangle.attrib}"
            ) from None
        if (label := rectangle.findtext("tag")) is None:
            raise InputError(f"{place}: its <tag> is missing")
        return Word(label, box, self.left_out(label))


class Svt(Tagset):
    @property
    def standard_name(self) -> str:
        return "SVT" if self.split == "test" else "SVT_train"

    def wanted(self) -> list[str]:
        return ["svt/*"]

    def bundled(self) -> str | None:
        return f"evaluation/{self.standard_name}" if self.split == "test" else "validation/SVT"

    def annotations(self, folder: Path) -> Path:
        return folder / f"{self.split}.xml"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder]


class Ic03(Tagset):
    @property
    def standard_name(self) -> str:
        return "IC03_860" if self.split == "test" else "IC03_train"

    def wanted(self) -> list[str]:
        return [f"ic03/Trial{self.split.title()}/scene.zip"]

    def bundled(self) -> str | None:
        return f"evaluation/{self.standard_name}" if self.split == "test" else "validation/IC03"

    def annotations(self, folder: Path) -> Path:
        return folder / f"SceneTrial{self.split.title()}" / "words.xml"

    def image_folders(self, folder: Path) -> list[Path]:
        return [self.annotations(folder).parent]

    def left_out(self, label: str) -> str:
        return standard_filter(label, short_words=False)
