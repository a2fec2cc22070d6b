"""What the readers of all published datasets share."""

import os
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from seqcal.data.download.downloadable import Downloadable
from seqcal.data.download.packed import is_media, read_media
from seqcal.data.publishers.annotations import required
from seqcal.data.source import PART_SIZE, Part, Sample, shares
from seqcal.errors import InputError

Record = TypeVar("Record")
Piece = Callable[[], Iterable[Record]]
"""Gives the annotations of a part's images. Picklable."""


class Published(Downloadable, Generic[Record]):
    """A subclass says where its files lie and parses them. Planning opens none of them."""

    images_per_part: ClassVar[int] = PART_SIZE
    nested: ClassVar[bool] = False
    """Whether the images lie in subfolders of the image folder."""

    @abstractmethod
    def annotations(self, folder: Path) -> Path:
        """The annotation file, or the folder of them, within the dataset's folder."""

    @abstractmethod
    def image_folders(self, folder: Path) -> list[Path]:
        """Where the images that the annotations name are looked for, in order."""

    @abstractmethod
    def pieces(self, folder: Path) -> Iterator[Piece[Record]]: ...

    @abstractmethod
    def samples(self, record: Record, image_folders: list[Path]) -> Iterator[Sample]: ...

    def annotation_files(self, folder: Path) -> list[Path]:
        return [required(self.annotations(folder))]

    def files(self, data_root: Path) -> list[Path]:
        """Folders stand in for their images: a folder's time changes as files come and go."""
        folder = self.folder(data_root)
        annotations = self.annotation_files(folder)
        folders = [each for each in self.image_folders(folder) if each.is_dir()]
        if self.nested:
            folders = sorted(inner for each in folders for inner in each.glob("*/"))
        return annotations + folders

    def lies_in(self, folder: Path) -> bool:
        """Annotations may lie beside archives that were never unpacked, so images must show."""
        folders = filter(Path.is_dir, self.image_folders(folder))
        return self.annotations(folder).exists() and any(map(self._shows_images, folders))

    def origins(self, data_root: Path) -> list[str]:
        """Splits may share their images' folder, but each has its own annotations."""
        return [str(self.annotations(self.folder(data_root)).resolve())]

    def parts(self, data_root: Path) -> Iterator[Part]:
        folder = self.folder(data_root)
        self.annotation_files(folder)  # refuses missing ones
        pieces = list(self.pieces(folder))
        if not pieces:
            raise InputError(f"{self.annotations(folder)}: it lists no image for {self.dataset}")
        return (partial(self._read, piece, self.image_folders(folder)) for piece in pieces)

    def parsed_pieces(self, records: list[Record]) -> Iterator[Piece[Record]]:
        """For a format that is parsed whole: each piece carries its share of the records."""
        return (partial(iter, share) for share in shares(records, self.images_per_part))

    def _shows_images(self, folder: Path) -> bool:
        with os.scandir(folder) as entries:
            return any(each.is_dir() if self.nested else is_media(each.name) for each in entries)

    def _read(self, piece: Piece[Record], image_folders: list[Path]) -> Iterator[Sample]:
        for record in piece():
            yield from self.samples(record, image_folders)


def read_image(name: str, folders: list[Path]) -> bytes:
    """Empty if it is in none of the folders."""
    return next(filter(None, (read_media(folder, name) for folder in folders)), b"")
