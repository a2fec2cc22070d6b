"""Answers to questions, judged by ANLS, as predictions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seqcal.documents.anls import CUT, Texts, anls, listed
from seqcal.documents.answers import Answer, generated_answers
from seqcal.errors import InputError
from seqcal.metrics.samples import Flags, Floats
from seqcal.readers.predictions import Predictions
from seqcal.scores import DecoderSteps, Scores

BETWEEN = " | "


def answer_predictions(
    answers: Sequence[Answer] | DecoderSteps,
    references: Sequence[Texts] | None = None,
    *,
    lists: Sequence[bool] | None = None,
    min_anls: float = CUT,
    no_answer: Texts = (),
    **others: Any,
) -> Predictions:
    """One item a question, right where its ANLS is at least `min_anls`.

    answers     or the result of `scores.from_generate`, which keeps its logits for a temperature
    references  each question's accepted answers; none, or "", where it is unanswerable
    lists       whether each question wants all of its references, and not any one
    no_answer   what a generating model writes when it has no answer
    others      for `Predictions`, such as `ids`, `categories` and `group`
    """
    evidence: DecoderSteps | Scores
    if isinstance(answers, DecoderSteps):
        evidence, answers = answers, generated_answers(answers, no_answer=no_answer)
    elif no_answer:
        raise InputError("no_answer goes with decoder steps; in an Answer, the empty text says so")
    else:
        evidence = _scores(answers)
    confidence = [answer.confidence for answer in answers]
    others |= {"evidence": evidence, "texts": [BETWEEN.join(listed(a.text)) for a in answers]}
    if references is None:
        return Predictions(confidence, **others)

    lists = [False] * len(answers) if lists is None else lists
    for name, values in (("references", references), ("lists", lists)):
        if isinstance(values, str) or len(values) != len(answers):
            raise InputError(f"{name} must hold one entry for each of the {len(answers)} answers")
    questions = zip(answers, references, lists, strict=True)
    scores = np.array([anls(a.text, wanted, as_list=whole) for a, wanted, whole in questions])
    return Predictions(
        confidence,
        *verdicts(scores, min_anls),
        references=[BETWEEN.join(listed(each)) for each in references],
        anls=scores,
        **others,
    )


def verdicts(scores: Floats, min_anls: float) -> tuple[Flags, str]:
    """Which answers are right, and the rule in words."""
    if not 0 < min_anls <= 1:
        raise InputError(f"min_anls is {min_anls}, and must be above 0 and at most 1")
    return scores >= min_anls, f"the answer's ANLS is at least {min_anls:g}"


def _scores(answers: Sequence[Answer]) -> Scores:
    """With the features that all of the answers have."""
    if not len(answers):
        raise InputError("there are no answers")
    if not all(isinstance(answer, Answer) for answer in answers):
        raise InputError("answers must hold an Answer(text, confidence) for each question")
    names = set.intersection(*(set(answer.features) for answer in answers))
    features = {name: [answer.features[name] for answer in answers] for name in sorted(names)}
    return Scores([answer.confidence for answer in answers], features)
