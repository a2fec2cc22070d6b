"""Reads the files in an archive, one at a time, and refuses any that could leave a folder."""

import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from seqcal.errors import InputError

TAR = (".tar", ".tar.gz", ".tgz")
PIECE = re.compile(r"(?<=\.zip)\.\d{3}$")
"""Ends the name of a piece of a split zip."""
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    UnicodeDecodeError,
)


class Member(NamedTuple):
    name: str
    size: int
    content: IO[bytes]
    """Readable until the next member is asked for."""


def is_archive(name: str) -> bool:
    return PIECE.sub("", name).endswith((".zip", *TAR))


@contextmanager
def members(pieces: Sequence[Path], nested: bool) -> Iterator[Iterator[Member]]:
    """The files of the archive that `pieces` make up. A file that is no archive gives itself."""
    name, place = PIECE.sub("", pieces[0].name), " + ".join(map(str, pieces))
    try:
        with io.BufferedReader(_Joined(pieces), 2**20) as file:
            if name.endswith(".zip"):
                yield _zip_members(file, place)
            elif name.endswith(TAR):
                yield _tar_members(file, name, place, nested)
            else:
                yield iter([Member(name, pieces[0].stat().st_size, file)])
    except DAMAGE as error:
        raise InputError(f"{place} is damaged ({error}); delete it and get it again") from None


def _zip_members(file: IO[bytes], place: str) -> Iterator[Member]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            plain = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG, stat.S_IFDIR)
            name = _safe_name(entry.filename, plain, place)
            if not name or entry.filename.endswith(("/", "\\")):
                continue
            try:
                content = archive.open(entry)
            except RuntimeError as error:  # a password, or a rare compression method
                raise InputError(f"{place}: {error}; unpack it with another program") from None
            with content:
                yield Member(name, entry.file_size, content)


def _tar_members(file: Any, name: str, place: str, nested: bool) -> Iterator[Member]:
    # Not tarfile's own gzip, which ignores the checksum.
    stream = file if name.endswith(".tar") else gzip.GzipFile(fileobj=file, mode="rb")
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader, errors="replace") as tar:
        while entry := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]  # or it keeps nine million headers
            inner = _safe_name(entry.name, entry.isfile() or entry.isdir(), place)
            if not (content := tar.extractfile(entry)):
                continue
            if nested and inner.endswith(TAR) and not Path(inner).name.startswith("."):
                for member in _tar_members(content, inner, f"{place}, in {inner}", nested=False):
                    yield member._replace(name=(Path(inner).parent / member.name).as_posix())
            elif inner:
                yield Member(inner, entry.size, content)
    while stream.read(2**20):  # gzip's checksum comes last
        pass


def _safe_name(written: str, plain: bool, place: str) -> str:
    parts = written.replace("\\", "/").split("/")
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", written):
        raise InputError(f"{place}: the path {written!r} leaves its folder")
    if not plain:
        raise InputError(f"{place}: {written!r} is a link or a device, which is not unpacked")
    return "/".join(part for part in parts if part not in ("", "."))


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a broken or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(f"{error} at byte {archive.offset}") from None


class _Joined(io.RawIOBase):
    """Files read end to end, as one."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._position = 0
        self._sizes = {path: path.stat().st_size for path in paths}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, sum(self._sizes.values()))[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        offset = self._position
        for path, size in self._sizes.items():
            if offset < size:
                with path.open("rb", buffering=0) as file:
                    file.seek(offset)
                    count = file.readinto(buffer)
                self._position += count
                return count
            offset -= size
        return 0
