"""Files of lines or of JSON, folders of them, and the single values that they hold."""

import json
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from reprlib import repr as brief
from typing import Any

from seqcal.errors import InputError
from seqcal.readers.values import NO_CONFIDENCE, ROUNDING


def check_saved(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if not path.is_file() and not path.is_dir():
        raise InputError(f"{path}: is a pipe or a device, and a saved file is needed")


def files_in(path: Path, endings: Collection[str]) -> list[Path]:
    """The file itself, or the visible files with those endings anywhere in a folder."""
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("[!.]*")
        if file.suffix.lower() in endings and file.is_file()
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


@contextmanager
def utf8(place: object) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 10]
        raise InputError(f"{place}, near {near!r}: not UTF-8 text. Save it as UTF-8") from None


def read_text(path: Path) -> str:
    with utf8(path):
        return path.read_text(encoding="utf-8-sig")


def numbered_lines(path: Path, comment: str | tuple[()] = ()) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments."""
    with utf8(path), path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            if line.strip() and not line.lstrip().startswith(comment):
                # Files joined end to end keep their byte order marks.
                yield number, line.rstrip("\n").lstrip("\ufeff")


def parse_json(text: str, place: object) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not valid JSON ({error})") from None


def member(record: Any, key: str, kind: type, place: object) -> Any:
    """A value that a JSON object must have."""
    if not isinstance(record, dict) or key not in record:
        raise InputError(f"{place}: there is no {key!r} in {brief(record)}")
    if not isinstance(value := record[key], kind):
        raise InputError(f"{place}: {key!r} is {brief(value)}, and must be a {kind.__name__}")
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def number(value: object, place: str) -> float:
    with suppress(ValueError):
        if math.isfinite(parsed := float(str(value).replace(",", "."))):
            return parsed
    raise InputError(f"{place}: {brief(value)} is not a number")


def is_missing(value: object) -> bool:
    return value is None or str(value).strip().lower() in ("", "nan")


def probability(value: object, place: str, certainty: float = 1) -> float:
    """A confidence on a format's own scale, from 0 to `certainty`."""
    if is_missing(value):
        raise InputError(f"{place}: {NO_CONFIDENCE}")
    share = number(value, place) / certainty
    if not 0 <= share <= 1 + ROUNDING:
        raise InputError(f"{place}: {value} is not a confidence from 0 to {certainty}")
    return min(share, 1)
