"""Unpacks a dataset's archives into one folder: annotations as files, and media into a pack."""

import logging
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path

from seqcal.data.download.archives import PIECE, Member, members
from seqcal.data.download.packed import PACK, is_media
from seqcal.data.download.progress import Pace
from seqcal.data.unfinished import resumable
from seqcal.errors import InputError

log = logging.getLogger(__name__)

FILES_PER_COMMIT = 10_000
LARGEST_PACKED = 2**27  # a packed file passes through memory whole
SCHEMA = """
    CREATE TABLE IF NOT EXISTS media (name TEXT, data BLOB);
    CREATE TABLE IF NOT EXISTS progress (archive INTEGER PRIMARY KEY, files INTEGER, done INTEGER);
"""


@dataclass(frozen=True)
class Archive:
    """A file on disk, with its RemoteFile's and Publication's keys on how it unpacks."""

    path: Path
    top: str = ""
    into: str = ""
    nested: bool = False

    def destination(self, name: str) -> str:
        for wrapper in filter(None, (self.top, self.into)):
            *start, rest = name.split("/", wrapper.count("/") + 1)
            if fnmatchcase("/".join(start), wrapper):
                name = rest
        return f"{self.into}/{name}" if self.into else name


def unpack(archives: Sequence[Archive], out: Path) -> None:
    """The pieces of a split zip must follow each other, in order."""
    with resumable(out) as folder:
        address = f"{(folder / PACK).absolute().as_uri()}?nolock=1"
        try:
            with closing(sqlite3.connect(address, uri=True)) as pack:
                pack.executescript(SCHEMA)
                wholes = groupby(archives, lambda each: _whole_name(each.path))
                for number, (_, pieces) in enumerate(wholes):
                    _unpack_one(list(pieces), number, folder, pack)
                # Last, since each commit would rewrite ever more of a growing index.
                pack.execute("CREATE INDEX IF NOT EXISTS names ON media (name)")
        except sqlite3.DatabaseError as error:  # such as a full disk
            raise OSError(f"{folder / PACK}: {error}") from None


def _whole_name(path: Path) -> str:
    return PIECE.sub("", path.name) if PIECE.search(path.name) else str(path)


def _unpack_one(pieces: list[Archive], number: int, folder: Path, pack: sqlite3.Connection) -> None:
    archive, pace, count = pieces[0], Pace(), 0
    noted = pack.execute("SELECT files, done FROM progress WHERE archive = ?", [number])
    kept, done = noted.fetchone() or (0, False)
    if done:
        return

    def commit(done: bool) -> None:
        pack.execute("REPLACE INTO progress VALUES (?, ?, ?)", [number, count, done])
        pack.commit()

    log.info("unpacking %s%s", archive.path, f", resuming after {kept} files" if kept else "")
    with members([piece.path for piece in pieces], archive.nested) as found:
        for count, member in enumerate(found, start=1):
            if count > kept:
                _write(member, archive, folder, pack)
                if count % FILES_PER_COMMIT == 0:
                    commit(done=False)
            if pace.due():
                log.info("%s: %d files", archive.path.name, count)
    commit(done=True)
    log.info("%s: done, %d files", archive.path.name, count)


def _write(member: Member, archive: Archive, folder: Path, pack: sqlite3.Connection) -> None:
    if "/__MACOSX/" in f"/{member.name}":
        return
    name = archive.destination(member.name)
    if is_media(name) and member.size <= LARGEST_PACKED:
        pack.execute("INSERT INTO media VALUES (?, ?)", [name, member.content.read()])
        return
    if PACK in name.lower():
        raise InputError(f"{archive.path}: {member.name!r} has a name that seqcal keeps for itself")
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(member.content, file)
