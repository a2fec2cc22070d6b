"""The files of the DUDE benchmark: a submission, and the ground truth that judges it."""

from pathlib import Path
from typing import Any, NamedTuple

from seqcal.documents.anls import CUT, listed
from seqcal.documents.answers import Answer
from seqcal.documents.grouping import group_by_default
from seqcal.documents.questions import answer_predictions
from seqcal.documents.requests import as_requested, required_references
from seqcal.errors import InputError, placed
from seqcal.readers.predictions import Predictions
from seqcal.readers.request import Request
from seqcal.readers.text_files import member, parse_json, probability, read_text
from seqcal.readers.wording import counted, unanswered, unreferenced

CATEGORIES = ("answer_type", "docId", "data_split")


class Question(NamedTuple):
    place: str
    record: dict[str, Any]

    @property
    def answers(self) -> list[str]:
        texts = member(self.record, "answers", object, self.place)
        with placed(f"{self.place}, 'answers'"):
            return [text.encode(errors="backslashreplace").decode() for text in listed(texts)]

    @property
    def confidences(self) -> list[Any]:
        given = member(self.record, "answers_confidence", object, self.place)
        return (given or [None]) if isinstance(given, list) else [given]

    @property
    def answer(self) -> Answer:
        confidence = probability(self.confidences[0], f"{self.place}, 'answers_confidence'")
        return Answer(self.answers, confidence)

    def category(self, name: str) -> str:
        value = str(self.record.get(name, ""))
        # DUDE spells "not-answerable" in two ways.
        return value.replace(" ", "-") if name == "answer_type" else value


def read_dude(request: Request) -> Predictions:
    request.refuse("unit", "scale", "score", "normalize", *vars(request.columns))
    submitted = _questions(request.path, submission=True)
    notes = []
    if several := sum(len(each.confidences) > 1 for each in submitted.values()):
        notes.append(
            f"{request.path}: of several confidences, the first is read "
            f"({counted(several, 'question')})"
        )
    if request.labelled:
        found = _judged(request, submitted, _questions(required_references(request)))
    else:
        found = answer_predictions(
            [each.answer for each in submitted.values()],
            ids=list(submitted),
            categories=_categories(request, list(submitted.values())),
        )
    found.notes += notes
    return as_requested(found, request)


def _judged(
    request: Request, submitted: dict[str, Question], truth: dict[str, Question]
) -> Predictions:
    ids = [name for name in submitted if name in truth]
    if not ids:
        raise InputError(f"{request.references}: it has no 'questionId' of {request.path}")
    questions = [truth[name] for name in ids]
    found = answer_predictions(
        [submitted[name].answer for name in ids],
        [each.answers for each in questions],
        lists=[each.category("answer_type").startswith("list") for each in questions],
        min_anls=CUT if request.min_anls is None else request.min_anls,
        ids=ids,
        categories=_categories(request, [submitted[name] for name in ids], questions),
        missed=len(truth) - len(ids),
    )
    if lone := [name for name in submitted if name not in truth]:
        found.notes.append(f"{request.path}: {unreferenced(len(lone), 'answer', lone[0])}")
    if found.missed and found.anls is not None:
        found.notes.append(
            f"{request.references}: {unanswered(found.missed, 'question')}, such as "
            f"{min(truth.keys() - submitted)!r}. Counting those as 0, as no figure here does, "
            f"ANLS is {found.anls.sum() / len(truth):.2%}"
        )
    if "docId" in found.categories:
        group_by_default(found, "docId")
    return found


def _categories(request: Request, *sources: list[Question]) -> dict[str, list[str]]:
    """From the submission or the ground truth, of which the last that has the key speaks."""
    return {
        name: [each.category(name) for each in questions]
        for questions in sources
        for name in (*CATEGORIES, *request.categories)
        if any(name in each.record for each in questions)
    }


def _questions(path: Path, *, submission: bool = False) -> dict[str, Question]:
    content = parse_json(read_text(path), path)
    if isinstance(content, list) != submission:
        raise InputError(
            f"{path}: a submission is a JSON array, and the ground truth an object with 'data'. "
            "Give the first as FILE, and the second with --references"
        )
    questions: dict[str, Question] = {}
    for at, record in enumerate(content if submission else member(content, "data", list, path), 1):
        place = f"{path}, question {at}"
        name = member(record, "questionId", object, place)
        name = str(name) if type(name) is int else member(record, "questionId", str, place)
        if name in questions:
            raise InputError(f"{place}: {name!r} has been read already. Keep one")
        questions[name] = Question(place, record)
    if not questions:
        raise InputError(f"{path}: there are no questions in it")
    return questions
