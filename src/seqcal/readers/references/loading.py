"""Reads a references file, or a folder of them, in whichever form each has."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from seqcal.errors import InputError
from seqcal.readers.identifiers import UNKNOWN, locate
from seqcal.readers.references.regions import SCHEMA, as_table
from seqcal.readers.references.speech import read_stm, read_trn
from seqcal.readers.references.tables import read_table
from seqcal.readers.references.texts import PAGE_BREAK, list_entry, read_list, read_page
from seqcal.readers.request import Request
from seqcal.readers.tables import TABLE_ENDINGS
from seqcal.readers.text_files import check_saved, files_in, numbered_lines, read_text, utf8

TRANSCRIPTS = {".stm": read_stm, ".trn": read_trn}
ENDINGS = {*TRANSCRIPTS, *TABLE_ENDINGS, ".txt"} - {".json"}
Wanted = Callable[[], pa.Array]


@dataclass(frozen=True)
class References:
    """`table` has a row for each `Region`, and any categories that were asked for."""

    path: Path
    table: pa.Table
    notes: list[str]

    def unmatched(self, output: str) -> InputError:
        return InputError(
            f"{self.path}: none of its ids is an output's. It has {self.table['id'][0].as_py()!r}, "
            f"for one, and the outputs have {output!r}"
        )

    def repeated(self, name: str) -> InputError:
        return InputError(
            f"{self.path}: {name!r} has several references. Keep one, or give each its box "
            "(left, top, width, height) or its time (start, end)"
        )


def load_references(
    request: Request, outputs: Wanted, output_files: list[Path], only: str | None = None
) -> References:
    """`outputs` gives the distinct ids wanted, if a page's own file must be told from a list.

    Where the outputs are of `only` one document, a lone file that lists no id is about that.
    """
    path, notes = request.references, list[str]()
    if path is None:
        raise InputError(
            f"{request.path}: there are no labels in it. Give the answers with --references"
        )
    check_saved(path)
    # Outputs often lie beside their references.
    taken = {file.resolve() for file in output_files} if path.is_dir() else set()
    files = [file for file in files_in(path, ENDINGS) if file.resolve() not in taken]
    parts = [SCHEMA.empty_table()]
    for file, name in zip(files, _documents(files, path, outputs, only), strict=True):
        with utf8(file):
            parts += _read_file(file, name, request, outputs, notes)
    table = pa.concat_tables(parts, promote_options="default")
    if not len(table):
        raise InputError(f"{path}: there are no references in it")
    empty = table["id"].filter(pc.and_(pc.equal(table["text"], ""), table["extent"].is_null()))
    if len(empty):
        notes.append(
            f"{path}: the reference of {empty[0].as_py()!r} is empty ({len(empty):,} in all), "
            "so any text there is wrong. Remove those that have no label"
        )
    return References(path, table, notes)


def _documents(
    files: list[Path], root: Path, outputs: Wanted, only: str | None
) -> list[str | None]:
    """The one document that each file may be about, or None for a list of several."""
    if not root.is_dir():
        return [only if only and root.suffix and not _lists(root, outputs) else None]
    names = [_document_name(file, root) for file in files]
    distinct = pa.array(names, pa.string()).unique()
    named = set(distinct.filter(locate(distinct, outputs(), root) != UNKNOWN).to_pylist())
    pairs = zip(files, names, strict=True)
    return [name if name in named or not _lists(file, outputs) else None for file, name in pairs]


def _read_file(
    file: Path, document: str | None, request: Request, outputs: Wanted, notes: list[str]
) -> Iterator[pa.Table]:
    ending = file.suffix.lower()
    if ending in TRANSCRIPTS:
        yield as_table(TRANSCRIPTS[ending](file))
    elif ending in TABLE_ENDINGS and not (ending == ".tsv" and _lists(file, outputs, lines=1)):
        yield from read_table(file, request.columns, request.categories, document, notes)
    elif document is None:
        yield as_table(read_list(file))
    else:
        if file == request.references and _document_name(file, file) != document:
            notes.append(f"{file}: it lists no output's id, so is read as the text of {document!r}")
        yield as_table(read_page(file, document))


def _lists(file: Path, outputs: Wanted, lines: int | None = None) -> bool:
    """Whether half the lines start with an output's id, or half the outputs start a line."""
    if file.suffix.lower() in TABLE_ENDINGS - {".tsv"}:
        return False
    opening = [line for _, line in islice(numbered_lines(file), lines)]
    if lines is None and PAGE_BREAK in read_text(file):
        return False
    starts = pa.array([list_entry(line)[0] for line in opening], pa.string())
    distinct = starts.unique()
    listed = np.count_nonzero(locate(distinct, outputs(), file) != UNKNOWN)
    return 2 * int(listed) >= min(len(starts), len(outputs())) > 0


def _document_name(file: Path, root: Path) -> str:
    """`gt_page.txt` and `page.gt.txt` are about `page`."""
    name = re.sub(r"^gt_|\.gt$", "", file.stem)
    return (file.parent.relative_to(root) / name).as_posix() if root.is_dir() else name
