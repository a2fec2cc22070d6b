"""Reads a folder of images with a label file: on each line a file name, then its text."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from seqcal.data.source import Part, Sample, Source, shares
from seqcal.errors import InputError

# The name ends at its extension, so both it and the label may hold spaces and separators.
LINE = re.compile(
    r'\s*"?(?P<name>.+?\.(?:jpe?g|png|bmp|tiff?|webp|p[gp]m))"?'
    r"(?: *(?P<separator>[\t,;|]) *| +|$)(?P<label>.*)",
    re.IGNORECASE,
)
# A file of another kind with a label: as a first row, it must not pass for a title.
OTHER_FILE = re.compile(r'\s*"?\S+\.[a-z]\w{1,3}"?[\t,;| ]+\w', re.IGNORECASE)


class LabelledFolder(Source):
    path: Path
    labels: Path = Path("labels.txt")
    """The label file, within `path`."""
    name: str | None = None
    """The dataset's name in the results. By default, the folder's."""

    def files(self, data_root: Path) -> list[Path]:
        folder = data_root / self.path
        if not (folder / self.labels).is_file():
            raise InputError(f"{folder / self.labels}: no such label file; is data_root right?")
        return sorted(path for path in folder.rglob("*") if path.is_file())

    def dataset_names(self, data_root: Path) -> list[str]:
        return [self.name or (data_root / self.path).name]

    def origins(self, data_root: Path) -> list[str]:
        """Splits may share a folder, each with its own label file."""
        return [str((data_root / self.path / self.labels).resolve())]

    def parts(self, data_root: Path) -> Iterator[Part]:
        folder = data_root / self.path
        (dataset,) = self.dataset_names(data_root)
        for rows in shares(read_labels(folder / self.labels)):
            yield partial(_read, folder, dataset, rows)


def read_labels(path: Path) -> list[tuple[str, str]]:
    """File names and labels. Skips empty rows, and a title or header above the first name."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8"
        ) from None
    rows: dict[str, str] = {}
    for number, line in enumerate(lines, start=1):
        place = f"{path}, line {number}"
        if match := LINE.fullmatch(line):
            name = match["name"].replace("\\", "/")
            if name in rows:
                raise InputError(f"{place}: '{name}' is listed twice")
            rows[name] = _label(match["label"], match["separator"], place)
        elif (rows or OTHER_FILE.match(line)) and line.strip(' \t,;|"'):
            raise InputError(f"{place}: expected an image's file name and its label, not {line!r}")
    if not rows:
        raise InputError(f"{path}: no line starts with an image's file name")
    if not any(rows.values()):
        raise InputError(f"{path}: no label follows any file name; put the name first on each line")
    return list(rows.items())


def _label(text: str, separator: str | None, place: str) -> str:
    if separator is None:
        return text.strip()
    quoted = text.startswith('"') and text.rstrip(separator + " ").endswith('"')
    if quoted:
        cells = next(csv.reader([text.replace('\\"', '""')], delimiter=separator))
    else:
        cells = text.split(separator)
    if any(cell.strip() for cell in cells[1:]):
        raise InputError(
            f"{place}: more than two columns; keep only the file name and the label, "
            f"and put a label that holds {separator!r} in double quotes"
        )
    return cells[0].strip()


def _read(folder: Path, dataset: str, rows: Sequence[tuple[str, str]]) -> Iterator[Sample]:
    for name, label in rows:
        image = folder / name
        data = image.read_bytes() if image.is_file() else b""
        yield Sample(f"{dataset}/{name}", dataset, label, data)
