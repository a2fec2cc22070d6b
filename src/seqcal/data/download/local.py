"""Looks for local copies under `data_root`, at their usual places. It walks no tree."""

# ruff: noqa: PTH112

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from seqcal.data.download.archives import is_archive
from seqcal.data.download.remote import Publication, RemoteFile
from seqcal.data.download.table import FILES


class LocalCopies:
    def __init__(self, data_root: Path) -> None:
        self._root = data_root

    def folders(self, publication: Publication) -> Iterator[Path]:
        """Where it may lie unpacked."""
        homes = [home for home in _homes(self._root, publication) if os.path.isdir(home)]
        yield from homes
        if top := publication.top:
            yield from (found for home in (*homes, self._root) for found in sorted(home.glob(top)))

    def files(self, wanted: Sequence[RemoteFile]) -> dict[RemoteFile, Path]:
        """Those of the wanted files that are there."""
        found: dict[RemoteFile, Path] = {}
        for file in sorted(wanted, key=lambda file: not is_archive(file.name)):
            places = [*_homes(self._root, file.publication), self._root]
            if is_archive(file.name):
                places += [p for at in self._inner for p in (at, *_homes(at, file.publication))]
            else:  # a name like test_label.txt could be any dataset's
                places += [path.parent for path in found.values()]
            paths = (place / name for place in places for name in _names(file))
            if path := next(filter(os.path.isfile, paths), None):
                found[file] = path
        return found

    @cached_property
    def _inner(self) -> list[Path]:
        # os.path, here and above, since pathlib raises on a folder that is closed to this user.
        return sorted(filter(os.path.isdir, self._root.glob("[!.]*")))


def _homes(within: Path, publication: Publication) -> list[Path]:
    return [within / name for name in (publication.key, *publication.aliases)]


def _names(file: RemoteFile) -> list[str]:
    """It may lie without its subfolder, unless only that tells it from another file."""
    bare = file.name.rpartition("/")[2]
    shared = bare != file.name and sum(path.endswith(f"/{bare}") for path in FILES) > 1
    return [file.name] if shared or bare == file.name else [file.name, bare]
