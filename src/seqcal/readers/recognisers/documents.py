"""What a recogniser read on one page or heard in one recording."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from seqcal.readers.references.regions import Extent


@dataclass(frozen=True, slots=True)
class Piece:
    """A word, or a line or segment with its words. A line may lack a confidence of its own."""

    text: str
    confidence: float | None
    extent: Extent | None = None
    words: Sequence["Piece"] = ()
    window: str = ""
    features: Mapping[str, float] = field(default_factory=dict)

    @staticmethod
    def of(words: Sequence["Piece"]) -> "Piece":
        """The line that some words make."""
        extents = [word.extent for word in words if word.extent]
        sides = list(zip(*extents, strict=True))
        half = len(sides) // 2
        extent = (*map(min, sides[:half]), *map(max, sides[half:]))
        return Piece(" ".join(word.text for word in words), None, extent or None, words)


class Document(NamedTuple):
    """`part` is the number of a page within its file, or a channel."""

    id: str
    lines: Sequence[Piece]
    part: str | None = None


class Source(NamedTuple):
    """A file to read. `name` is its path within the user's folder, without its ending."""

    path: Path
    name: str
    scale: str | None
    warnings: set[str]


class Recogniser(NamedTuple):
    """`document` is what a whole is called, and `line` what its lines are, if it has any."""

    read: Callable[[Source], Iterable[Document]]
    endings: tuple[str, ...]
    document: str
    line: str | None = "line"
    takes_scale: bool = False
