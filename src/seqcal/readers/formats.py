"""Which format a file or folder has, by the user's word, its name or its opening."""

import re
from pathlib import Path

from seqcal.errors import InputError, nearest
from seqcal.readers.identifiers import IMAGES
from seqcal.readers.request import Request
from seqcal.readers.table import BLOCK_BYTES
from seqcal.readers.tables import OTHER_NAMES, TABLES
from seqcal.readers.text_files import check_saved, files_in

RECOGNISERS = ("tesseract", "paddleocr", "whisper", "ctm")
FORMATS = (*TABLES, "npz", *RECOGNISERS, "conll", "dude")
HEADER_BYTES = 4096
# A header to which the user has added a confidence is that of a plain table.
TESSERACT_HEADER = re.compile(rb"(?im)^(?!.*confidence)(?=.*\bpage_num\b)(?=.*\bconf\b).*word_num")
PADDLEOCR_LINE = re.compile(rf"(?i)\s*[^\t\n]+\.(?:{IMAGES})\t".encode())
JSON_KEYS = {
    "paddleocr": re.compile(rb'"rec_texts?"\s*:'),
    "whisper": re.compile(rb'"segments"\s*:\s*\['),
    "dude": re.compile(rb'"answers_confidence"\s*:|"DUDE Dataset"'),
}


def format_of(request: Request, asked: str | None) -> str:
    path = request.path
    check_saved(path)
    if asked:
        name = OTHER_NAMES.get(asked.lower(), asked.lower())
        if name not in FORMATS:
            raise InputError(f"unknown format {asked!r}; {nearest(asked, FORMATS)}")
        found = {name}
    elif path.is_dir():
        samples = {file.suffix: file for file in files_in(path, (".tsv", ".json", ".ctm"))}
        found = {_own_format(file) for file in samples.values()}.intersection(RECOGNISERS)
    else:
        found = {_own_format(path, plain=bool(request.columns.confidence))}.intersection(FORMATS)

    if len(found) > 1:
        raise InputError(f"{path}: holds {' and '.join(sorted(found))} files. Pick with --format")
    if path.is_dir() and not found.intersection(RECOGNISERS):
        raise InputError(f"{path}: is a folder, but not of files from {', '.join(RECOGNISERS)}")
    if not found:
        raise InputError(
            f"{path}: its name and its opening show none of {', '.join(FORMATS)}. "
            "Save it as one of those, or if it is one, say which with --format"
        )
    return found.pop()


def _own_format(file: Path, *, plain: bool = False) -> str:
    """`plain` says that the user has named a column, and so means a table."""
    ending = file.suffix[1:].lower()
    if ending in ("json", "csv", "tsv", "txt") and not plain:
        with file.open("rb") as stream:
            # Whisper writes a recording's whole text before its segments.
            opening = stream.read(BLOCK_BYTES if ending == "json" else HEADER_BYTES)
        if ending == "json":
            return next((name for name, key in JSON_KEYS.items() if key.search(opening)), "jsonl")
        if TESSERACT_HEADER.search(opening):
            return "tesseract"
        if PADDLEOCR_LINE.match(opening):
            return "paddleocr"
    return OTHER_NAMES.get(ending, ending)
