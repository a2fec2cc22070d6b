"""Opens a dataset's images and recordings, whether they are plain files or were packed.

Unpacking puts them into one SQLite file, under the paths that they would have had.
"""

import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from seqcal.errors import InputError

PACK = "packed-media.sqlite"
MEDIA_SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".png",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".wav",
    ".flac",
)


def is_media(name: str) -> bool:
    return name.lower().endswith(MEDIA_SUFFIXES)


def read_media(folder: Path, name: str) -> bytes:
    """The bytes of `folder / name`. Empty if there is no such file."""
    if pack := _pack_around(folder):
        query = "SELECT data FROM media WHERE name = ? ORDER BY rowid DESC LIMIT 1"  # as tar does
        for (data,) in pack.rows(query, pack.prefix + name):
            return data
    path = folder / name
    return path.read_bytes() if path.is_file() else b""


def list_media(folder: Path) -> list[str]:
    """The images and recordings at any depth of `folder`, sorted, as `read_media` takes them."""
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*")]
    if pack := _pack_around(folder):
        query = "SELECT DISTINCT name FROM media WHERE name >= ? AND name < ?"
        rows = pack.rows(query, pack.prefix, pack.prefix + "\U0010ffff")
        names += [name.removeprefix(pack.prefix) for (name,) in rows]
    return sorted(name for name in names if is_media(name) and "/." not in f"/{name}")


class _Pack(NamedTuple):
    path: Path
    database: sqlite3.Connection
    prefix: str
    """Leads from the pack's folder to the one that is read."""

    def rows(self, query: str, *values: str) -> Iterator[Any]:
        try:
            yield from self.database.execute(query, values)
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self.path} is damaged ({error}); delete its folder to unpack it again"
            ) from None


@lru_cache(maxsize=32)
def _pack_around(folder: Path) -> _Pack | None:
    for top in (folder, *folder.parents):
        if (path := top / PACK).is_file():
            # Immutable, so that it takes no locks, which shared file systems may lack.
            database = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)
            return _Pack(path, database, "".join(f"{p}/" for p in folder.relative_to(top).parts))
    return None
