"""Tesseract's TSV: a row for each page, block, paragraph, line and word."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.columns import ColumnFinder
from seqcal.readers.dialect import find_header
from seqcal.readers.recognisers.documents import Document, Piece, Recogniser, Source
from seqcal.readers.text_files import number, probability, utf8

POSITION = ("page_num", "block_num", "par_num", "line_num", "word_num")
BOX = ("left", "top", "width", "height")
COLUMNS = ("level", *POSITION, *BOX, "conf", "text")
WORD_LEVEL = 5


def read(source: Source) -> Iterator[Document]:
    pages: dict[float, dict[tuple[float, ...], Piece]] = defaultdict(dict)
    for place, row in _rows(source.path):
        level, page, *position = (number(row[n], f"{place}, column {n!r}") for n in COLUMNS[:6])
        words = pages[page]
        # Rules and pictures come as blank words, with a confidence of 95.
        if level != WORD_LEVEL or not row["text"].strip():
            continue
        if tuple(position) in words:
            raise InputError(
                f"{place}: an earlier word has the same numbers. "
                "If several files were joined, give their folder instead"
            )
        left, top, width, height = (number(row[n], f"{place}, column {n!r}") for n in BOX)
        confidence = probability(row["conf"], f"{place}, column 'conf'", certainty=100)
        box = left, top, left + width, top + height
        words[tuple(position)] = Piece(row["text"].strip(), confidence, box)
    for page, words in sorted(pages.items()):
        lines = groupby(sorted(words), key=lambda position: position[:-1])
        pieces = [Piece.of([words[at] for at in line]) for _, line in lines]
        yield Document(source.name, pieces, f"{page:.0f}")


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    with utf8(path):
        dialect, header_row, names = find_header(path, COLUMNS)
        finder = ColumnFinder(path, names)
        places = {name: names.index(finder.find(name)) for name in COLUMNS}
        # Tesseract quotes nothing, so a quote is one that it read, unless the file was resaved.
        raw = replace(dialect, quoted=False)
        header = next(islice(raw.rows(path), header_row - 1, None))
        resaved = dialect.separator != "\t" or '"' in "".join(header)
        rows = (dialect if resaved else raw).rows(path)
        at = header_row
        try:
            for at, row in enumerate(islice(rows, header_row, None), header_row + 1):
                if "".join(row[len(names) :]).strip():
                    raise InputError(f"{path}, row {at}: it has more cells than the header")
                if "".join(row).strip():
                    cells = row + [""] * len(names)
                    yield f"{path}, row {at}", {name: cells[i] for name, i in places.items()}
        except csv.Error as error:
            raise InputError(f"{path}, row {at + 1}: {error}") from None


TESSERACT = Recogniser(read, (".tsv",), "page")
