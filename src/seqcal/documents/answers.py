"""A model's answer to a question, and the choice among those of a document's pages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from seqcal.documents.anls import Texts, listed
from seqcal.errors import InputError
from seqcal.scores import DecoderSteps


@dataclass(frozen=True)
class Answer:
    text: Texts
    """Empty for "there is no answer", and several texts for a list."""
    confidence: float
    features: Mapping[str, float] = field(default_factory=dict, repr=False)
    """For the learned calibrator."""
    span: tuple[int, int] | None = None
    """An extracted answer is `context[start:stop]`."""
    page: int | None = None
    """Its place among the answers that `most_confident` chose from, counted from 0."""

    def __post_init__(self) -> None:
        listed(self.text)
        if not 0 <= self.confidence <= 1:
            raise InputError(f"confidence is {self.confidence}, not a probability from 0 to 1")

    @property
    def abstains(self) -> bool:
        return not "".join(self.text).strip()


def generated_answers(steps: DecoderSteps, *, no_answer: Texts = ()) -> list[Answer]:
    """One for each item of `scores.from_generate`, with the probability of its whole text.

    `no_answer` lists what the model writes when it has none, such as "unanswerable".
    """
    refusals = {text.strip().casefold() for text in listed(no_answer)}
    texts, features = [text.strip() for text in steps.texts], steps.features()
    return [
        Answer(
            "" if text.casefold() in refusals else text,
            float(confidence),
            {name: float(values[row]) for name, values in features.items()},
        )
        for row, (text, confidence) in enumerate(zip(texts, steps.score(), strict=True))
    ]


def most_confident(pages: Iterable[Answer]) -> Answer:
    """The surest of the pages' answers to one question.

    Most pages are rightly sure that they lack the answer, so "no answer" wins only where every
    page says so, and is then as sure as the least sure of them.
    """
    answers = [replace(answer, page=page) for page, answer in enumerate(pages)]
    if not answers:
        raise InputError("there are no pages to choose an answer from")
    if given := [answer for answer in answers if not answer.abstains]:
        return min(given, key=lambda answer: (-answer.confidence, listed(answer.text)))
    return min(answers, key=lambda answer: answer.confidence)
