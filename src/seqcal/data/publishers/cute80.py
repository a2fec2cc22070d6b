"""Reads CUTE80's cropped words, with their original labels or MMOCR's corrected ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from seqcal.data.publishers.annotations import Line, image_name, line_pieces
from seqcal.data.publishers.crops import CropSet
from seqcal.data.publishers.mmocr_lists import read_list
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import Crop


class Cute80(CropSet):
    split: Literal["test"] = "test"
    corrected: bool = False
    """Whether to take MMOCR's labels, which mend the typos of the original ones."""

    @property
    def standard_name(self) -> str:
        return "CUTE80"

    def wanted(self) -> list[str]:
        return ["cute80/timage.tar.gz", f"cute80/{self.annotations(Path())}"]

    def bundled(self) -> str | None:
        return None if self.corrected else "evaluation/CUTE80"

    def annotations(self, folder: Path) -> Path:
        return folder / ("textrecog_test.json" if self.corrected else "test_label.txt")

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / "timage"]

    def origins(self, data_root: Path) -> list[str]:
        """Both label files describe the same images."""
        return [str(each.resolve()) for each in self.image_folders(self.folder(data_root))]

    def pieces(self, folder: Path) -> Iterator[Piece[Crop]]:
        path = self.annotations(folder)
        if self.corrected:
            return self.parsed_pieces([Crop(*item) for item in read_list(path).items()])
        return line_pieces(path, self.images_per_part, _crop)


def _crop(line: Line) -> Crop:
    image, *fields = line.text.split()
    if not fields:
        raise line.fault("a line like 'timage/001.jpg WORD 1 WORD'")
    return Crop(image_name(image, line.place).removeprefix("timage/"), fields[0])
