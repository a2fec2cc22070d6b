"""The arrays of an archive saved by `numpy.savez`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, is_zipfile
from zlib import error as BadCompression

import numpy as np
from numpy.lib.npyio import NpzFile

from seqcal.errors import InputError, placed
from seqcal.readers.request import Request
from seqcal.readers.text_files import utf8
from seqcal.scores.arrays import Array

PAGE_COUNTS, MEMBERS = "page_counts", "members"


@dataclass(frozen=True)
class Arrays:
    """An archive's arrays, each read when it is asked for."""

    archive: NpzFile

    def __contains__(self, key: str) -> bool:
        return key in self.archive.files

    def require(self, key: str, advice: str = "") -> Array:
        if key not in self:
            raise self.lacks(f"{key!r}.{advice}")
        try:
            array = np.asarray(self.archive[key])
        except (ValueError, EOFError, BadZipFile, BadCompression) as error:
            raise InputError(
                f"{key!r} is damaged or holds Python objects, which are unsafe to read ({error}). "
                "Save plain arrays, with rows of unequal length padded"
            ) from None
        with utf8(repr(key)):
            return np.strings.decode(array, "utf-8") if array.dtype.kind == "S" else array

    def optional(self, key: str) -> Array | None:
        return self.require(key) if key in self else None

    def column(self, key: str, items: int) -> Array:
        array = self.require(key)
        if array.shape != (items,):
            raise InputError(
                f"{key!r} has shape {array.shape}, and needs one value for each of {items} items"
            )
        return array

    def logits(self, request: Request) -> Array:
        key = request.columns.confidence or "logits"
        return self.require(key, " Name the one that holds the logits with --confidence.")

    def lacks(self, what: str) -> InputError:
        names = ", ".join(map(repr, self.archive.files)) or "none"
        return InputError(f"there is no array {what} Its arrays: {names}")


def has_members(arrays: Arrays, logits: Array) -> bool:
    """The count guards against a stack whose first axis is the items."""
    count = arrays.optional(MEMBERS)
    if count is not None and (count.ndim or logits.shape[:1] != (count.item(),)):
        raise InputError(
            f"{MEMBERS!r} must be one number, the length of the first axis of the logits, "
            f"which have shape {logits.shape}. Members come first: [members, items, ...]"
        )
    return count is not None


@contextmanager
def opened(path: Path) -> Iterator[Arrays]:
    """Any fault found meanwhile is given the file's name."""
    with placed(path):
        if not is_zipfile(path):
            raise InputError("not an .npz archive, or one cut short. Write it with numpy.savez")
        with np.load(path, allow_pickle=False) as archive:
            yield Arrays(archive)
