"""Finds each document's references, and each item's share of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from seqcal.errors import InputError
from seqcal.readers.identifiers import UNKNOWN, locate
from seqcal.readers.recognisers.aligning import reference_tokens, share_out
from seqcal.readers.recognisers.documents import Document, Piece
from seqcal.readers.recognisers.placing import Place, places, without_ignored
from seqcal.readers.recognisers.units import Unit, items_of, scored_lines
from seqcal.readers.references.loading import References, load_references
from seqcal.readers.references.regions import Region
from seqcal.readers.request import Request
from seqcal.readers.tokens import join, split

Row = dict[str, Any]


class Item(NamedTuple):
    """`labels` is what the references at its place say of it, such as who spoke."""

    id: str
    document: str
    piece: Piece
    reference: str = ""
    labels: Row | None = None


@dataclass
class Judged:
    """`missed` counts in the unit of the items, and `silent` names references with no output."""

    items: list[Item] = field(default_factory=list)
    missed: int = 0
    ignored: int = 0
    silent: list[str] = field(default_factory=list)
    unreferenced: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def titles(documents: Sequence[Document]) -> list[str]:
    """A name for each document. The pages or channels of a lone file go by their own."""
    parts = Counter(document.id for document in documents)
    if len(parts) == 1 and len(documents) > 1:
        return [document.part or document.id for document in documents]
    return [d.id if parts[d.id] == 1 else f"{d.id}#{d.part}" for d in documents]


def numbered(title: str, pieces: Sequence[Piece]) -> list[Item]:
    if len(pieces) == 1:
        return [Item(title, title, pieces[0])]
    return [Item(f"{title}:{at}", title, piece) for at, piece in enumerate(pieces, 1)]


def judge(request: Request, documents: list[Document], unit: Unit, files: list[Path]) -> Judged:
    references, found, left = _references_of(request, documents, files)
    judged = Judged(notes=list(references.notes))
    for document, title, rows in zip(documents, titles(documents), found, strict=True):
        if rows:
            _judge_document(judged, title, scored_lines(document), rows, unit, request)
        else:
            judged.unreferenced.append(title)
    for title, rows in left.items():
        _judge_document(judged, title, [], rows, unit, request)
    return judged


def _judge_document(
    judged: Judged, title: str, lines: list[Piece], rows: list[Row], unit: Unit, request: Request
) -> None:
    labels = {_region(row): row for row in rows}
    regions = [region for region in labels if not region.ignored]
    kept = without_ignored(lines, list(labels))
    items = numbered(title, items_of(kept, unit, request.score))
    if len(kept) != len(lines) or unit == "word":
        judged.ignored += len(items_of(lines, unit, request.score)) - len(items)
    if not lines and any(region.text for region in regions):
        judged.silent.append(title)

    if unit == "whole":
        ordered = [region for place in places(kept, regions) for region in place.regions]
        found = [Place(list(range(len(items))), ordered)]
    else:
        found = places([item.piece for item in items], regions)
    shared = _common(rows)
    for members, covered in found:
        texts = [split(items[at].piece.text) for at in members]
        tokens = reference_tokens(covered, [w for text in texts for w in text], request.normalize)
        shares = share_out(texts, tokens, unit, request.normalize)
        row = _common([labels[region] for region in covered]) if covered else shared
        for at, words in zip(members, shares.references, strict=True):
            items[at] = items[at]._replace(reference=join(words), labels=row)
        lost = {token.line for token in shares.missed} if unit == "line" else shares.missed
        judged.missed += min(len(lost), 1) if unit == "whole" else len(lost)
    judged.items += items


def _references_of(
    request: Request, documents: list[Document], files: list[Path]
) -> tuple[References, list[list[Row]], dict[str, list[Row]]]:
    """The rows of each document, and those of no document."""
    names = pa.array(dict.fromkeys(document.id for document in documents), pa.string())
    pages = [document.part or "" for document in documents]
    # The pages of a lone file, such as Tesseract makes of a list of images, can go by number.
    by_page = len(names) == 1 and len(documents) > 1 and names[0].as_py() not in pages
    wanted = pa.concat_arrays([names, pa.array(pages)]) if by_page else names
    only = documents[0].id if len(names) == 1 else None
    references = load_references(request, lambda: wanted, files, only)
    rows: dict[str, list[Row]] = defaultdict(list)
    for row in references.table.to_pylist():
        rows[row["id"]].append(row)
    known = list(rows)
    located = locate(wanted, pa.array(known), references.path).tolist()
    ids = {n: known[at] for n, at in zip(wanted.to_pylist(), located, strict=True) if at != UNKNOWN}
    if by_page and documents[0].id not in ids:
        documents = [Document(page, ()) for page in pages]

    parts = Counter(document.id for document in documents)
    by_part: dict[tuple[str, str | None], list[Row]] = defaultdict(list)
    for name, each in rows.items():
        for row in each:
            by_part[name, row["part"]].append(row)

    def rows_of(document: Document) -> list[Row]:
        name = ids.get(document.id, "")
        own = rows.get(name, [])
        if document.part is not None and (name, None) not in by_part:
            own = by_part.get((name, document.part), [])  # spares each page a search of them all
        return list(_rows_of_part(own, document, parts[document.id], references))

    found = [rows_of(document) for document in documents]
    if not any(found):
        raise references.unmatched(titles(documents)[0])
    taken = {id(row) for each in found for row in each}
    matched, left = set(ids.values()), defaultdict(list)
    for name, each in rows.items():
        for row in each:
            if id(row) not in taken:
                left[f"{name}#{row['part']}" if name in matched else name].append(row)
    return references, found, left


def _rows_of_part(
    rows: list[Row], document: Document, parts: int, references: References
) -> Iterator[Row]:
    unplaced: dict[str | None, str] = {}
    for row in rows:
        if row["part"] is None and parts > 1:
            raise InputError(
                f"{references.path}: {document.id!r} has {parts} pages or channels, and its "
                "references don't say which is which. Use a 'page' column, form feeds or STM"
            )
        if None in (row["part"], document.part) or row["part"] == document.part:
            if not row["extent"] and unplaced.setdefault(row["part"], row["text"]) != row["text"]:
                raise references.repeated(row["id"])
            yield row


def _region(row: Row) -> Region:
    extent = row["extent"] and tuple(row["extent"])
    return Region(row["id"], row["text"], row["part"], extent, bool(row["marked"]), row["speaker"])


def _common(rows: list[Row]) -> Row:
    """What some references agree on."""
    return {key: value for key, value in rows[0].items() if all(r[key] == value for r in rows)}
