"""Reads the word recognition tasks of ICDAR 2013 and 2015: crops, and a list of quoted labels."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import model_validator

from seqcal.data.publishers.annotations import Line, Lines, image_name, required
from seqcal.data.publishers.crops import CropSet
from seqcal.data.publishers.mmocr_lists import read_list
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import Crop, standard_filter

LINE = re.compile(r'(?P<image>[^,]+), *"(?P<label>.*)"')
SUBSET_1811 = Path("textrecog_test_1811.json")


class IcdarWords(CropSet):
    train_images: ClassVar[str]
    test_images: ClassVar[str]
    test_labels: ClassVar[str]

    split: Literal["train", "test"]

    def annotations(self, folder: Path) -> Path:
        if self.split == "test":
            return folder / self.test_labels
        return folder / self.train_images / "gt.txt"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / (self.test_images if self.split == "test" else self.train_images)]

    def listed(self, folder: Path) -> Iterator[tuple[str, str]]:
        return map(_image_and_label, Lines(self.annotations(folder)))


class Ic13(IcdarWords):
    train_images: ClassVar[str] = "Challenge2_Training_Task3_Images_GT"
    test_images: ClassVar[str] = "Challenge2_Test_Task3_Images"
    test_labels: ClassVar[str] = "Challenge2_Test_Task3_GT.txt"

    short_words: bool = True
    """Whether words of one or two characters stay."""

    @property
    def standard_name(self) -> str:
        if self.split == "train":
            return "IC13_train"
        return "IC13_1015" if self.short_words else "IC13_857"

    def wanted(self) -> list[str]:
        return ["ic13/*_Test_*" if self.split == "test" else "ic13/*_Training_*"]

    def bundled(self) -> str | None:
        return f"evaluation/{self.standard_name}" if self.split == "test" else None

    def pieces(self, folder: Path) -> Iterator[Piece[Crop]]:
        crops = [
            Crop(image, label, standard_filter(label, short_words=self.short_words))
            for image, label in self.listed(folder)
        ]
        return self.parsed_pieces(crops)


class Ic15(IcdarWords):
    train_images: ClassVar[str] = "ch4_training_word_images_gt"
    test_images: ClassVar[str] = "ch4_test_word_images_gt"
    test_labels: ClassVar[str] = "Challenge4_Test_Task3_GT.txt"

    subset: Path | None = None
    """MMOCR's list of the 1,811 test words, within `path`. No rule on labels gives that set."""

    @model_validator(mode="after")
    def _refuse_training_subset(self) -> Self:
        if self.subset and self.split != "test":
            raise ValueError("'subset' is only for the test split")
        if self.subset and not self.path and self.subset != SUBSET_1811:
            raise ValueError(f"without 'path', the only 'subset' is {SUBSET_1811}")
        return self

    @property
    def standard_name(self) -> str:
        if self.split == "train":
            return "IC15_train"
        return "IC15_1811" if self.subset else "IC15_2077"

    def wanted(self) -> list[str]:
        if self.split == "train":
            return [f"ic15/{self.train_images}.zip"]
        names = [f"{self.test_images}.zip", self.test_labels, self.subset]
        return [f"ic15/{name}" for name in names if name]

    def bundled(self) -> str | None:
        return f"evaluation/{self.standard_name}" if self.split == "test" else "validation/IC15"

    def lies_in(self, folder: Path) -> bool:
        return super().lies_in(folder) and (folder / (self.subset or "")).exists()

    def annotation_files(self, folder: Path) -> list[Path]:
        subsets = [required(folder / self.subset)] if self.subset else []
        return super().annotation_files(folder) + subsets

    def pieces(self, folder: Path) -> Iterator[Piece[Crop]]:
        chosen = read_list(folder / self.subset) if self.subset else None
        crops = [
            Crop(image, label, "" if chosen is None or image in chosen else "not in the subset")
            for image, label in self.listed(folder)
        ]
        return self.parsed_pieces(crops)


def _image_and_label(line: Line) -> tuple[str, str]:
    if not (match := LINE.fullmatch(line.text)):
        raise line.fault("a file name, a comma and a label in double quotes")
    return image_name(match["image"], line.place), match["label"].replace('\\"', '"')
