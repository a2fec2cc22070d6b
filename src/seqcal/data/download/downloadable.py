"""The base of the readers whose data seqcal can find or download by itself."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from seqcal.data.download.remote import RemoteFile
from seqcal.data.source import Source


class Downloadable(Source):
    """It declares the files it wants, and planning sets `path` to the folder that they give.

    That folder may not exist until the run has begun, so `origins` and `dataset_names` must not
    look into it.
    """

    path: Path | None = None
    """The unpacked folder. By default it is looked for, and else downloaded."""
    name: str | None = None
    """Replaces the standard name, and with it the check of a standard test set's size."""

    @property
    @abstractmethod
    def standard_name(self) -> str: ...

    @property
    def dataset(self) -> str:
        """Its name in the results."""
        return self.name or self.standard_name

    @abstractmethod
    def wanted(self) -> Sequence[str | RemoteFile]:
        """One publication's files, or their paths in `table.FILES`, where `*` matches any text."""

    @abstractmethod
    def lies_in(self, folder: Path) -> bool:
        """Whether a folder holds those files, unpacked. It must be quick."""

    def bundled(self) -> str | None:
        """The folder of the English LMDB bundle that holds the same samples, if one does."""
        return None

    def folder(self, data_root: Path) -> Path:
        return data_root / (self.path or "")

    def dataset_names(self, data_root: Path) -> list[str]:
        return [self.dataset]

    def origins(self, data_root: Path) -> list[str]:
        return [f"{self.dataset} of {self.folder(data_root).resolve()}"]
