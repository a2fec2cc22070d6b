"""Describes a published file: where to get it, how to check it, and how it unpacks."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Publication:
    key: str
    """Its folder on a mirror, and under `data_root`."""
    title: str
    page: str
    """Where a person gets it."""
    terms: str
    top: str = ""
    """The folder that its archives may wrap everything in, as a glob. Unpacking removes it."""
    aliases: tuple[str, ...] = ()
    """Other usual names of its folder."""


@dataclass(frozen=True)
class RemoteFile:
    publication: Publication
    name: str
    urls: tuple[str, ...] = ()
    """Tried in order. Empty for a file behind a form or a cloud drive."""
    checks: tuple[str, ...] = ()
    """Each is `md5:HEX`, `sha256:HEX` or `size:BYTES`."""
    into: str = ""
    """The subfolder that its members go to, whether or not the archive wraps them in it."""
    nested: bool = False
    """Whether it holds further archives, which unpack where they lie."""

    @property
    def path(self) -> str:
        """Names it in a config, on a mirror and under `data_root`."""
        return f"{self.publication.key}/{self.name}"


def how_to_get(files: Iterable[RemoteFile], data_root: str) -> str:
    """Tells a person where to get the files, on what terms, and where to put them."""
    lines = []
    ordered = sorted(set(files), key=lambda file: file.path)
    for publication, group in groupby(ordered, lambda file: file.publication):
        lines += [publication.title, f"  from:   {publication.page}"]
        lines += [f"  terms:  {publication.terms}"]
        lines += [f"  put at: {data_root}/{file.path}" for file in group]
    return "\n".join(lines)
