"""Text files: lists of `id text`, a page's running text, and ICDAR's and PaddleOCR's boxes."""

import re
from collections.abc import Iterator
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.references.regions import Extent, Region, around
from seqcal.readers.text_files import member, number, numbered_lines, parse_json, read_text

COORDINATE = r"-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
# Eight coordinates as in ICDAR 2015, or four and a quoted text as in ICDAR 2013.
ICDAR_LINE = re.compile(
    rf'((?:"?{COORDINATE}"?[,;\t] ?){{8}})(.*)|((?:{COORDINATE}(?:, ?| )){{4}})"(.*)"'
)
PAGE_BREAK = "\f"


def list_entry(line: str) -> tuple[str, str]:
    """An id and its text. Where a tab parts them, the id may have spaces."""
    name, *text = line.split("\t" if "\t" in line.strip() else None, maxsplit=1)
    return name.strip(), "".join(text).strip()


def read_list(path: Path) -> Iterator[Region]:
    for line_number, line in numbered_lines(path):
        name, text = list_entry(line)
        place = f"{path}, line {line_number}"
        if "\t" in text:
            raise InputError(f"{place}: a list has an id and a text. More columns need a header")
        if not re.match(r'\[\s*\{.*"transcription"', text):
            yield Region(name, text)
            continue
        for box in parse_json(text, place):
            extent = polygon_box(member(box, "points", list, place), place)
            yield Region(name, member(box, "transcription", str, place), extent=extent)


def polygon_box(points: object, place: str) -> Extent:
    if not (
        isinstance(points, list)
        and points
        and all(isinstance(point, list) and len(point) == 2 for point in points)
    ):
        raise InputError(f"{place}: a polygon is a list of [x, y] points")
    return around([number(value, place) for point in points for value in point])


def read_page(path: Path, name: str) -> Iterator[Region]:
    """The references of one document: boxes, or running text with form feeds between pages."""
    lines = {at: ICDAR_LINE.fullmatch(line.strip()) for at, line in numbered_lines(path)}
    if 2 * sum(map(bool, lines.values())) <= len(lines):
        pages = read_text(path).rstrip().split(PAGE_BREAK)
        for page, text in enumerate(pages, 1):
            yield Region(name, text.strip(), str(page) if len(pages) > 1 else None)
        return
    for line_number, box in lines.items():
        if not box:
            raise InputError(f"{path}, line {line_number}: other lines are boxes, and this is not")
        corners = [float(value) for value in re.findall(COORDINATE, box[1] or box[3])]
        text = box[2] or box[4] or ""
        if box[0].startswith('"'):
            text = text[1:-1].replace('""', '"')
        if text.strip() == "###,":  # --normalize would hide the commas, and score this box
            raise InputError(f"{path}, line {line_number}: remove the comma that ends each line")
        yield Region(name, text.strip(), extent=around(corners))
