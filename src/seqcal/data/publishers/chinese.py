"""What the Chinese scene sets share: vertical lines, and mostly no public split."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from seqcal.data.download.packed import list_media
from seqcal.data.images import Pixels
from seqcal.data.publishers.published import Piece
from seqcal.data.publishers.scenes import SceneSet
from seqcal.data.publishers.words import Scene, Word
from seqcal.data.source import shares
from seqcal.errors import InputError

VERTICAL_RATIO = 1.25  # two wide characters, one above the other, can stay under 1.5
TENTHS = ("train",) * 8 + ("validation", "test")


class ChineseSet(SceneSet):
    vertical: Literal["turn", "keep", "drop"] = "turn"
    """What becomes of a vertical line. Turning brings its top to the left."""

    def crop(self, scene: Pixels, word: Word) -> Pixels | str:
        crop = super().crop(scene, word)
        if isinstance(crop, str) or self.vertical == "keep":
            return crop
        height, width = crop.shape[:2]
        if len(word.label) < 2 or height <= VERTICAL_RATIO * width:
            return crop
        return np.rot90(crop) if self.vertical == "turn" else "vertical line"


class UndividedSet(ChineseSet):
    """Only its training part has public labels, so the splits are cut from that."""

    title: ClassVar[str]

    split: Literal["all", "train", "validation", "test"] = "all"

    @property
    def standard_name(self) -> str:
        return self.title if self.split == "all" else f"{self.title}_{self.split}"

    def origins(self, data_root: Path) -> list[str]:
        (whole,) = super().origins(data_root)
        splits = dict.fromkeys(TENTHS) if self.split == "all" else [self.split]
        return [f"the {split} share of {whole}" for split in splits]

    def takes(self, photograph: str) -> bool:
        """By name, so that a photograph feeds one split, and the same one in every copy."""
        draw = int.from_bytes(sha256(photograph.encode()).digest())
        return self.split in ("all", TENTHS[draw % len(TENTHS)])


class FilePerScene(UndividedSet):
    """Each scene has an annotation file of its own name."""

    suffix: ClassVar[str]

    @abstractmethod
    def words(self, path: Path) -> list[Word]: ...

    def annotation_files(self, folder: Path) -> list[Path]:
        within = self.annotations(folder)
        if files := sorted(within.glob(f"[!.]*{self.suffix}"), key=lambda path: path.name):
            return files
        raise InputError(
            f"{within}: no annotation file (*{self.suffix}) lies there; "
            "are data_root and path right?"
        )

    def pieces(self, folder: Path) -> Iterator[Piece[Scene]]:
        files = self.annotation_files(folder)
        self._refuse_unannotated(folder, {path.stem for path in files})
        names = [path.stem for path in files if self.takes(path.stem)]
        for share in shares(names, self.images_per_part):
            yield partial(self._scenes, self.annotations(folder), share)

    def _refuse_unannotated(self, folder: Path, annotated: set[str]) -> None:
        """Nothing else would show that such a scene's words are lost."""
        images = (each / name for each in self.image_folders(folder) for name in list_media(each))
        scenes = (path for path in images if path.suffix == ".jpg")
        if image := min((path for path in scenes if path.stem not in annotated), default=None):
            missing = self.annotations(folder) / f"{image.stem}{self.suffix}"
            raise InputError(f"{missing}: no such annotation file, though {image} is there")

    def _scenes(self, within: Path, names: Sequence[str]) -> Iterator[Scene]:
        return (Scene(f"{name}.jpg", self.words(within / f"{name}{self.suffix}")) for name in names)
