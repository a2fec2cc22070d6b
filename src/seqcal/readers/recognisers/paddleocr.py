"""PaddleOCR's results: the lines of `infer_rec.py`, and version 3's `save_to_json`."""

from collections.abc import Iterator
from typing import Any

from seqcal.errors import InputError
from seqcal.readers.recognisers.documents import Document, Piece, Recogniser, Source
from seqcal.readers.references.regions import Extent
from seqcal.readers.references.texts import polygon_box
from seqcal.readers.text_files import (
    is_missing,
    member,
    numbered_lines,
    parse_json,
    probability,
    read_text,
)


def read(source: Source) -> Iterator[Document]:
    if source.path.suffix.lower() != ".json":
        yield from _read_lines(source)
        return
    saved = parse_json(read_text(source.path), source.path)
    for result in saved if isinstance(saved, list) else [saved]:
        yield _read_result(result, source)


def _read_lines(source: Source) -> Iterator[Document]:
    for number, line in numbered_lines(source.path):
        place = f"{source.path}, line {number}"
        image, *rest = line.rstrip().split("\t")
        if len(rest) == 1 and rest[0].startswith("{"):
            rest = _first_output(parse_json(rest[0], place), place, source)
        if len(rest) != 2:
            raise InputError(f"{place}: expected an image, its text and its score, between tabs")
        text, score = rest
        yield Document(image.strip(), _pieces(text, score, None, place))


def _first_output(outputs: dict[str, Any], place: str, source: Source) -> list[Any]:
    """A distilled model writes each of its networks' answers, the student's first."""
    name = next(iter(outputs), "Student")
    output = member(outputs, name, dict, place)
    if len(outputs) > 1:
        source.warnings.add(f"of the outputs {', '.join(outputs)}, only {name} is read")
    return [member(output, "label", str, place), output.get("score")]


def _read_result(result: Any, source: Source) -> Document:
    place = str(source.path)
    for wrapper in ("res", "overall_ocr_res"):
        if isinstance(result, dict) and isinstance(result.get(wrapper), dict):
            outer = {key: result[key] for key in ("input_path", "page_index") if result.get(key)}
            result = result[wrapper] | outer
    if isinstance(result, dict) and "rec_text" in result:
        lines = _pieces(
            member(result, "rec_text", str, place), result.get("rec_score"), None, place
        )
    else:
        lines = _page_lines(result, place)
    if result.get("text_rec_score_thresh"):
        source.warnings.add(
            f"PaddleOCR dropped the lines that scored below {result['text_rec_score_thresh']}"
        )
    name = result.get("input_path") or source.name.removesuffix("_res")
    page = None if result.get("page_index") is None else member(result, "page_index", int, place)
    return Document(str(name), lines, None if page is None else str(page + 1))


def _page_lines(result: Any, place: str) -> list[Piece]:
    texts, scores = (member(result, key, list, place) for key in ("rec_texts", "rec_scores"))
    polygons = member(result, "rec_polys", list, place) if result.get("rec_polys") else None
    if len(scores) != len(texts) or len(polygons or texts) != len(texts):
        raise InputError(f"{place}: 'rec_texts', 'rec_scores' and 'rec_polys' differ in length")
    lines = []
    for at, (text, score) in enumerate(zip(texts, scores, strict=True)):
        where = f"{place}, text {at + 1}"
        box = polygon_box(polygons[at], where) if polygons else None
        lines += _pieces(member({"text": text}, "text", str, where), score, box, where)
    return lines


def _pieces(text: str, score: object, box: Extent | None, place: str) -> list[Piece]:
    # The mean over no characters is NaN: that is no output, and not a confidence of 0.
    if not text.strip() and is_missing(score):
        return []
    return [Piece(text.strip(), probability(score, place), box)]


PADDLEOCR = Recogniser(read, (".json",), "page")
