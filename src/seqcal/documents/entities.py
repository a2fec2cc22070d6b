"""Key information extraction: a tagger's entities, each with a confidence, as predictions."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from seqcal.documents.grouping import group_by_default
from seqcal.documents.subwords import word_logits
from seqcal.documents.tags import OUTSIDE, Span, parsed, tagged_spans
from seqcal.documents.tallies import Tally, overlapping, tallies, tally_notes
from seqcal.errors import InputError, placed
from seqcal.metrics.samples import check_choice
from seqcal.readers.predictions import Predictions
from seqcal.readers.recognisers.units import JOINS
from seqcal.readers.wording import counted
from seqcal.scores import ClassLogits, DecoderSteps, Scores
from seqcal.scores.arrays import check_within

Sequences = Sequence[Sequence[str]]
ROWS = pa.schema(
    dict(sequence="str", field="str", start="i8", stop="i8", prediction="str", confidence="f8")
)


class Entities(Predictions):
    """One item a predicted entity, with the categories `field` and `sequence`."""

    spans: list[list[Span]]
    """Those of each sequence. The items are these, one after another."""
    tallies: dict[str, Tally]
    """By field. Empty without references."""


def entities_from_logits(
    logits: Sequence[Any],
    word_ids: Sequence[Any],
    classes: Sequence[str] | Mapping[int, str],
    words: Sequences,
    references: Sequences | None = None,
    *,
    subwords: str = "first",
    score: str | None = None,
    rename: Mapping[str, str] | None = None,
    ids: Sequence[str] | None = None,
    categories: Mapping[str, Any] | None = None,
) -> Entities:
    """All but `classes` hold one entry for each sequence, such as a sentence or a page.

    logits, word_ids, subwords  as for `word_logits`
    classes     each class's tag, such as a model's `config.id2label`
    references  each word's right tag
    score       an entity's confidence: a score of `DecoderSteps`, whose steps are its words
    rename      the model's names for the references' fields, where they differ
    ids         the sequences' names, by default their numbers from 1
    categories  kinds of sequence, such as its document, which its entities take
    """
    _check_counts(words, logits=logits, word_ids=word_ids)
    names = _class_names(classes)
    tags, steps, unread = [], [], 0
    for at, text in enumerate(words):
        with placed(f"sequence {at + 1}"):
            read, rows = word_logits(logits[at], word_ids[at], subwords)
            if rows.shape[1] != len(names):
                raise InputError(f"logits has {rows.shape[1]} classes, and {len(names)} are named")
            check_within("word_ids", read, 0, len(text) - 1)
            own = np.full(len(text), OUTSIDE, object)
            if len(read):
                own[read] = names[ClassLogits(rows, scale="logit").predicted]
        tags.append(own.tolist())
        steps += [rows[slice(*read.searchsorted(span[1:]))] for span in tagged_spans(tags[-1])]
        unread += len(text) - len(read)
    # Logits need an item, so a batch without entities is an empty choice from one.
    logged = DecoderSteps(steps or [np.zeros((1, len(names)))], end=None, scale="logit")
    if subwords != "first":
        logged.combination = f"subwords by {subwords}"
    evidence = logged.scored_by(score)[: len(steps)]
    found = _entities(evidence, tags, words, references, rename, ids, categories or {})
    if unread:
        found.notes.append(
            f"no token belongs to {counted(unread, 'word')}, taken as O. "
            "If sequences were cut short, give all of their windows"
        )
    return found


def entities_from_tags(
    tags: Sequences,
    confidences: Sequence[Any],
    words: Sequences,
    references: Sequences | None = None,
    *,
    score: str | None = None,
    rename: Mapping[str, str] | None = None,
    ids: Sequence[str] | None = None,
    categories: Mapping[str, Any] | None = None,
) -> Entities:
    """As `entities_from_logits`, from each word's tag and the confidence in it.

    `score` joins those of an entity: product, minimum, mean or geometric_mean.
    """
    _check_counts(words, tags=tags, confidences=confidences)
    check_choice("score", score or "product", JOINS)
    parts = []
    for at, text in enumerate(words):
        with placed(f"sequence {at + 1}"):
            own = Scores(confidences[at]).confidence.tolist()
            _check_counts(text, "words", tags=tags[at], confidences=own)
            parts += [own[span.start : span.stop] for span in tagged_spans(tags[at])]
    features = {"words": [*map(len, parts)], "minimum": [*map(min, parts)]}
    name = None if score == "product" else score
    evidence = Scores([*map(JOINS[score or "product"], parts)], features, score_name=name)
    return _entities(evidence, tags, words, references, rename, ids, categories or {})


def _entities(
    evidence: DecoderSteps | Scores,
    tags: Sequences,
    words: Sequences,
    references: Sequences | None,
    rename: Mapping[str, str] | None,
    ids: Sequence[str] | None,
    categories: Mapping[str, Any],
) -> Entities:
    ids = [str(at + 1) for at in range(len(words))] if ids is None else [*map(str, ids)]
    _check_counts(words, ids=ids)
    for name, values in categories.items():
        _check_counts(words, "sequences", **{f"the category {name!r}": values})
    if any(isinstance(each, str) for each in words):
        raise InputError("words must hold a list of words for each sequence, and not a text")
    spans = [tagged_spans(each) for each in tags]
    items = [(at, span) for at, own in enumerate(spans) for span in own]

    def text(at: int, span: Span) -> str:
        return " ".join(words[at][span.start : span.stop])

    def shown(at: int, some: Sequence[Span]) -> str:
        return ", ".join(f"{text(at, span)} [{span.field}]" for span in some)

    columns: dict[str, Any] = {
        "sequence": [ids[at] for at, _ in items],
        **{name: [getattr(span, name) for _, span in items] for name in Span._fields},
        "prediction": [text(*item) for item in items],
        "confidence": evidence.confidence if isinstance(evidence, Scores) else evidence.score(),
    }
    judged: dict[str, Any] = {}
    fields: dict[str, Tally] = {}
    if references is not None:
        if not items:
            raise InputError("no entity was predicted, so there is no confidence to judge")
        wanted = _reference_spans(references, words, rename or {})
        fields, met = tallies(spans, wanted), [overlapping(wanted[at], span) for at, span in items]
        judged = {
            "correct": [span in some for (_, span), some in zip(items, met, strict=True)],
            "judged_by": "the entity's words and field are those of a reference",
            "references": [shown(at, some) for (at, _), some in zip(items, met, strict=True)],
            "missed": sum(tally.missed for tally in fields.values()),
            "notes": list(tally_notes(fields)),
        }
    found = Entities(
        columns["confidence"],
        categories={
            **{name: np.take(each, [at for at, _ in items]) for name, each in categories.items()},
            **{name: columns[name] for name in ("field", "sequence")},
        },
        evidence=evidence,
        ids=[f"{ids[at]}:{span.start}-{span.stop}" for at, span in items],
        texts=[shown(at, [span]) for at, span in items],
        source_rows=lambda: iter([pa.record_batch(columns, schema=ROWS)]),
        **judged,
    )
    found.spans, found.tallies = spans, fields
    if headless := sum(parsed(tags[at][span.start])[0] in "IE" for at, span in items):
        found.notes.append(
            f"an I or E tag with nothing to continue starts {headless:,} of the predicted entities"
        )
    group_by_default(found, "sequence")
    return found


def _reference_spans(
    references: Sequences, words: Sequences, rename: Mapping[str, str]
) -> list[list[Span]]:
    """Renamed once they are spans, so that neighbours of two fields never merge."""
    _check_counts(words, references=references)
    wanted = []
    for at, tags in enumerate(references):
        with placed(f"sequence {at + 1}"):
            _check_counts(words[at], "words", references=tags)
            spans = tagged_spans(tags)
        wanted.append([span._replace(field=rename.get(span.field, span.field)) for span in spans])
    return wanted


def _class_names(classes: Sequence[str] | Mapping[int, str]) -> NDArray[Any]:
    if isinstance(classes, Mapping):
        by_number = {str(number): name for number, name in classes.items()}  # JSON's keys are text
        if by_number.keys() != {*map(str, range(len(classes)))}:
            raise InputError("classes must give the tag of each class number, from 0 on")
        classes = [by_number[str(number)] for number in range(len(classes))]
    tagged_spans(classes)  # refuses what is not a tag
    return np.array(classes, object)


def _check_counts(wanted: Sized, unit: str = "sequences", **given: Sized) -> None:
    for name, values in given.items():
        if len(values) != len(wanted):
            raise InputError(f"{name} has {len(values)} entries, for {len(wanted)} {unit}")
