"""Reads the two usual LMDB bundles: the English one, and Fudan's Chinese scene set."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import Field

from seqcal.data.download.downloadable import Downloadable
from seqcal.data.lmdb_tree import LmdbTree
from seqcal.data.source import Part


class Bundle(Downloadable):
    @abstractmethod
    def within(self) -> str:
        """The folder of its LMDB, within the bundle."""

    def lies_in(self, folder: Path) -> bool:
        return (folder / self.within() / "data.mdb").is_file()

    def files(self, data_root: Path) -> list[Path]:
        return self._tree().files(data_root)

    def origins(self, data_root: Path) -> list[str]:
        return self._tree().origins(data_root)

    def parts(self, data_root: Path) -> Iterator[Part]:
        return self._tree().parts(data_root)

    def _tree(self) -> LmdbTree:
        return LmdbTree(path=self.folder(Path()) / self.within(), name=self.dataset)


class EnglishBundle(Bundle):
    """deep-text-recognition-benchmark's. It alone has IC03_867."""

    part: str = Field(pattern=r"^\w+(/\w+)*$")
    """Such as `evaluation/IC03_867`."""

    @property
    def standard_name(self) -> str:
        return PurePosixPath(self.part).name

    def wanted(self) -> list[str]:
        return ["english/data_lmdb_release.zip"]

    def within(self) -> str:
        return self.part


class Fudan(Bundle):
    split: Literal["train", "validation", "test"]

    @property
    def standard_name(self) -> str:
        return f"Fudan_scene_{self.split}"

    def wanted(self) -> list[str]:
        return ["fudan/fudan_scene.zip"]

    def within(self) -> str:
        return "scene_val" if self.split == "validation" else f"scene_{self.split}"
