"""Reads annotation files, and names the file, the place and the cause where one is damaged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path, PurePath
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from seqcal.errors import InputError

Content = TypeVar("Content")


class Line(NamedTuple):
    text: str
    place: str

    def fault(self, expected: str) -> InputError:
        return InputError(f"{self.place}: expected {expected}, not {self.text[:80]!r}")


@dataclass(frozen=True)
class Lines:
    """A run of a text file's lines, by default all, which is read only when asked for."""

    path: Path
    offset: int = 0
    first_number: int = 1
    length: int | None = None

    def __iter__(self) -> Iterator[Line]:
        """Skips blank lines."""
        with self.path.open("rb") as file:
            file.seek(self.offset)
            for number, data in enumerate(islice(file, self.length), self.first_number):
                place = f"{self.path}, line {number}"
                text = _text(data, place).strip()
                if "\r" in text:  # the whole file would pass for one long line
                    raise InputError(f"{place}: lines end in CR alone; save it with LF or CRLF")
                if text:
                    yield Line(text, place)


def line_pieces(
    path: Path, length: int, parse: Callable[[Line], Content]
) -> Iterator[Callable[[], Iterator[Content]]]:
    """Cut a file into runs of `length` lines, in one pass that keeps none of them."""
    with path.open("rb") as file:
        for first_number in count(1, length):
            offset = file.tell()
            if not sum(1 for _ in islice(file, length)):
                return
            yield partial(_parse_lines, parse, Lines(path, offset, first_number, length))


def _parse_lines(parse: Callable[[Line], Content], lines: Lines) -> Iterator[Content]:
    return map(parse, lines)


def required(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path}: no such annotation file; are data_root and path right?")
    return path


def read_json(path: Path, shape: TypeAdapter[Content]) -> Content:
    return parse_json(_text(path.read_bytes(), str(path)), str(path), shape)


def parse_json(text: str, place: str, shape: TypeAdapter[Content]) -> Content:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        within = f", at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        raise InputError(f"{place}{within}: {first['msg']}") from None


def image_name(written: str, place: str) -> str:
    """A path as an annotation gives it, which must stay within its folder."""
    path = PurePath(written)
    if path.anchor or ".." in path.parts:
        raise InputError(f"{place}: the path {written!r} leaves its folder")
    if not path.name:
        raise InputError(f"{place}: the image has no name")
    return path.as_posix()


def _text(data: bytes, place: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{place}: byte {error.start} is not UTF-8") from None
