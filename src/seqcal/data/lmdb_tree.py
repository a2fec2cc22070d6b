"""Reads the field's usual bundle: a tree of LMDB folders, one a dataset."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import lmdb

from seqcal.data.source import Part, Sample, Source, shares
from seqcal.errors import InputError


class LmdbTree(Source):
    path: Path
    datasets: list[str] | None = None
    """The folders to take, by their path within the tree. By default, all."""
    name: str | None = None
    """Where `path` is itself an LMDB, its name in the results. By default, the folder's."""

    def files(self, data_root: Path) -> list[Path]:
        return [folder / "data.mdb" for folder in self._folders(data_root).values()]

    def dataset_names(self, data_root: Path) -> list[str]:
        return list(self._folders(data_root))

    def origins(self, data_root: Path) -> list[str]:
        if self.name:  # then it need not be unpacked yet
            return [str((data_root / self.path / "data.mdb").resolve())]
        return super().origins(data_root)

    def parts(self, data_root: Path) -> Iterator[Part]:
        for dataset, folder in self._folders(data_root).items():
            with _transaction(folder) as records:
                count = records.get(b"num-samples", b"").strip()
            if not count.isdigit() or not int(count):
                raise InputError(f"{folder}: the key 'num-samples' holds no count of samples")
            for numbers in shares(range(1, int(count) + 1)):
                yield partial(_read, folder, dataset, numbers)

    def _folders(self, data_root: Path) -> dict[str, Path]:
        tree = data_root / self.path
        walked = sorted(
            Path(at) for at, _, files in os.walk(tree, followlinks=True) if "data.mdb" in files
        )
        found = {at.name if at == tree else at.relative_to(tree).as_posix(): at for at in walked}
        if self.name:
            found = {self.name: tree} if tree in walked else {}
        if not found:
            raise InputError(f"{tree}: no LMDB (data.mdb) lies there; is data_root right?")
        for name in self.datasets or ():
            if name not in found:
                raise InputError(
                    f"{tree}: the dataset '{name}' is missing; it has {', '.join(found)}"
                )
        return {name: found[name] for name in self.datasets or found}


def _read(folder: Path, dataset: str, numbers: Sequence[int]) -> Iterator[Sample]:
    with _transaction(folder) as records:
        for number in numbers:
            key = f"label-{number:09d}"
            label = records.get(key.encode())
            if label is None:
                raise InputError(f"{folder}: the key '{key}' is missing")
            try:
                text = label.decode()
            except UnicodeDecodeError:
                raise InputError(f"{folder}: the key '{key}' does not hold UTF-8 text") from None
            image = records.get(b"image-%09d" % number, b"")
            yield Sample(f"{dataset}/{number}", dataset, text, image)


@contextmanager
def _transaction(folder: Path) -> Iterator[Any]:
    try:
        # Without a lock file, since data often lies where nothing may be written.
        with lmdb.open(str(folder), readonly=True, lock=False, create=False) as database:
            # LMDB maps the file, so reading past the end of a cut one would kill the process.
            needed = (database.info()["last_pgno"] + 1) * database.stat()["psize"]
            if (folder / "data.mdb").stat().st_size < needed:
                raise InputError(f"{folder}: data.mdb is cut short; copy it again")
            with database.begin() as records:
                yield records
    except lmdb.Error as error:
        raise InputError(f"{folder}: not a readable LMDB: {error}") from None
