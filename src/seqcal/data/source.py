"""What every reader of samples offers."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeVar

from seqcal.data.media import MediumName
from seqcal.settings import Settings

Item = TypeVar("Item")

PART_SIZE = 20_000


class Sample(NamedTuple):
    id: str
    dataset: str
    label: str
    data: bytes
    """The bytes of an image or audio file. Empty where the source has lost the file."""
    left_out: str = ""
    """Why the source itself drops it, if it does. Such a sample is only counted."""
    seconds: float = 0.0
    """How long audio lasts. Preparing a store finds it out."""


Part = Callable[[], Iterable[Sample]]
"""A picklable piece of a source, which one process turns into one shard."""


class Source(Settings):
    """A reader's fields are its keys in the config. Its paths are relative to `data_root`."""

    synthetic: ClassVar[bool] = False
    medium: ClassVar[MediumName] = "image"

    @abstractmethod
    def files(self, data_root: Path) -> list[Path]:
        """The files whose change changes the samples. Raises InputError if some are missing."""

    @abstractmethod
    def parts(self, data_root: Path) -> Iterator[Part]: ...

    def dataset_names(self, data_root: Path) -> list[str] | None:
        """The datasets that its samples belong to, if that is known without reading them."""
        return None

    def origins(self, data_root: Path) -> list[str]:
        """What its samples come from. Two splits that share an origin share samples."""
        return [str(path.resolve()) for path in self.files(data_root)]

    def stamp(self, data_root: Path) -> list[object]:
        """Changes when the files do. Data is too large to read whenever a run is planned."""
        stats = [(path.name, path.stat()) for path in self.files(data_root)]
        return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats]


def shares(items: Sequence[Item], size: int | None = None) -> Iterator[Sequence[Item]]:
    """Cut `items` into a run for each part, of `size` or else PART_SIZE."""
    size = size or PART_SIZE
    return (items[start : start + size] for start in range(0, len(items), size))
