"""One model's labelled outputs, in whichever form they were given."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError, nearest
from seqcal.metrics.groups import group_codes
from seqcal.metrics.samples import Flags, Floats, Integers, Samples
from seqcal.readers.categories import Categories
from seqcal.readers.predictions import Predictions
from seqcal.scores import ClassLogits, Scores
from seqcal.scores.logits import Logits

Outputs = Predictions | Scores | Logits | ArrayLike
Slicing = Sequence[str] | Mapping[str, ArrayLike]
MOST_SLICES = 200


class Items(NamedTuple):
    confidence: Floats
    correct: Flags
    groups: Integers | None
    anls: Floats | None = None

    @property
    def samples(self) -> Samples:
        return Samples(self.confidence, self.correct)

    def take(self, rows: Integers | Flags) -> "Items":
        groups = None if self.groups is None else self.groups[rows]
        anls = None if self.anls is None else self.anls[rows]
        return Items(self.confidence[rows], self.correct[rows], groups, anls)


class Subject(NamedTuple):
    predictions: Predictions
    items: Items
    slicing: dict[str, Categories]

    @classmethod
    def of(
        cls,
        outputs: Outputs,
        correct: ArrayLike | None,
        labels: ArrayLike | None,
        groups: ArrayLike | None,
        slices: Slicing,
    ) -> "Subject":
        predictions = as_predictions(outputs, correct, labels)
        codes = predictions.groups() if groups is None else group_codes(groups, len(predictions))
        items = Items(*predictions.samples, codes, predictions.anls)  # type: ignore[arg-type]  # of either width
        return cls(predictions, items, dict(_slicing(predictions, slices)))

    def slices(self, column: str) -> Iterator[tuple[str, Items]]:
        for name, rows in self.slicing[column].members().items():
            yield name, self.items.take(rows)


def as_predictions(
    outputs: Outputs, correct: ArrayLike | None = None, labels: ArrayLike | None = None
) -> Predictions:
    if isinstance(outputs, Predictions):
        if correct is not None or labels is not None:
            raise InputError("predictions bring their own labels, so give no others")
        return outputs
    evidence = outputs if isinstance(outputs, Scores | Logits) else Scores(outputs)
    if labels is not None:
        if not isinstance(evidence, ClassLogits) or correct is not None:
            raise InputError("give class logits with `labels`, or anything with `correct`")
        from seqcal.calibrators.class_likelihood import checked_labels

        labels = checked_labels(evidence, labels)
        correct = evidence.predicted == labels
    confidence = evidence.confidence if isinstance(evidence, Scores) else evidence.score()
    return Predictions(confidence, correct, evidence=evidence, labels=labels)


def _slicing(predictions: Predictions, slices: Slicing) -> Iterator[tuple[str, Categories]]:
    known = predictions.categories
    for column in [slices] if isinstance(slices, str) else slices:
        if isinstance(slices, Mapping):
            if (shape := np.shape(slices[column])) != (len(predictions),):
                raise InputError(f"{column} has shape {shape}, for {len(predictions)} items")
            categories = Categories.of(slices[column])
        elif column in known:
            categories = known[column]
        else:
            raise InputError(f"there is no category {column!r}; {nearest(column, known)}")
        check_slices(column, categories)
        yield column, categories


def check_slices(place: str, categories: Categories) -> None:
    if (count := len(categories.names)) > MOST_SLICES:
        raise InputError(
            f"{place}: it has {count:,} different values, and at most {MOST_SLICES} can be slices"
        )
