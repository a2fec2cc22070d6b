"""What every references file gives."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

Extent = tuple[float, ...]
"""A span of time (start, end) or a box (left, top, right, bottom)."""

# The marks of text that is not scored, in NIST's files and in ICDAR's.
IGNORED = ("IGNORE_TIME_SEGMENT_IN_SCORING", "###")


class Region(NamedTuple):
    """The text of an item, or of the part of a page or recording that `extent` covers.

    `part` is a page's number or a channel, and `marked` says that the text has NIST's markup.
    """

    id: str
    text: str
    part: str | None = None
    extent: Extent | None = None
    marked: bool = False
    speaker: str | None = None

    @property
    def ignored(self) -> bool:
        return self.extent is not None and self.text.upper() in IGNORED


SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "text": pa.string(),
        "part": pa.string(),
        "extent": pa.list_(pa.float64()),
        "marked": pa.bool_(),
        "speaker": pa.string(),
    }
)


def as_table(regions: Iterable[Region]) -> pa.Table:
    return pa.Table.from_pylist([region._asdict() for region in regions], SCHEMA)


def category_columns(name: str) -> list[str]:
    """Where a category may be. A table's own column is kept first, clear of the names above."""
    return [f"category {name}", *(["speaker"] if name.casefold() == "speaker" else [])]


def around(corners: list[float]) -> Extent:
    """The upright box around a polygon's x, y, x, y, ..."""
    across, down = corners[::2], corners[1::2]
    return min(across), min(down), max(across), max(down)
