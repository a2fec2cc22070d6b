"""Reads IIIT5K: cropped words, listed in MATLAB files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from seqcal.data.publishers.annotations import image_name
from seqcal.data.publishers.crops import CropSet
from seqcal.data.publishers.matlab import read_variables
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.words import Crop
from seqcal.errors import InputError


class Iiit5k(CropSet):
    split: Literal["train", "test"]

    @property
    def standard_name(self) -> str:
        return "IIIT5k_3000" if self.split == "test" else "IIIT5k_train"

    def wanted(self) -> list[str]:
        return ["iiit5k/*"]

    def bundled(self) -> str | None:
        return f"evaluation/{self.standard_name}" if self.split == "test" else "validation/IIIT5k"

    def annotations(self, folder: Path) -> Path:
        return folder / f"{self.split}CharBound.mat"

    def image_folders(self, folder: Path) -> list[Path]:
        return [folder / self.split]

    def pieces(self, folder: Path) -> Iterator[Piece[Crop]]:
        path = self.annotations(folder)
        (entries,) = read_variables(path, path.stem)
        crops = [self._crop(entry, f"{path}, entry {n}") for n, entry in enumerate(entries, 1)]
        return self.parsed_pieces(crops)

    def _crop(self, entry: Any, place: str) -> Crop:
        try:
            image, label = str(entry["ImgName"].item()), "".join(entry["chars"])
        except (AttributeError, IndexError, TypeError, ValueError):
            raise InputError(f"{place}: expected text in the fields ImgName and chars") from None
        return Crop(image_name(image, place).removeprefix(f"{self.split}/"), label)
