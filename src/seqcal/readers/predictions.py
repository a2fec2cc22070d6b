"""What every reader gives, and every command takes: a confidence for each item, and what else is
known about it."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from seqcal.errors import InputError
from seqcal.metrics.samples import Samples, checked
from seqcal.readers.categories import Categories
from seqcal.readers.matching import comparison, edit_distances, matches
from seqcal.readers.origin import Origin
from seqcal.readers.table import BATCH_ROWS
from seqcal.scores import Evidence, Scores

Texts = NDArray[Any]
TEXT = np.dtypes.StringDType()


class Predictions:
    """Everything but the confidences is optional, and holds one value an item.

    correct     None where the items have no labels
    judged_by   what counted as right, worded to follow "right where"
    categories  kinds of item, to slice or to group by
    group       the category whose items are plainly not independent, such as a page's words
    evidence    what calibrators see; by default the confidences and any `features`
    labels      the true classes of class logits
    distances   the edit distance of each text from its reference
    anls        each answer's similarity to its references, from 0 to 1
    missed      how many references or reference words have no output, and so are not items
    notes       what the user may not have meant
    origin      how they were read, if from a file
    """

    def __init__(
        self,
        confidence: ArrayLike,
        correct: ArrayLike | None = None,
        judged_by: str = "the given outcomes say so",
        categories: Mapping[str, Categories | ArrayLike] | None = None,
        notes: Sequence[str] = (),
        *,
        group: str | None = None,
        evidence: Evidence | None = None,
        features: Mapping[str, ArrayLike] | None = None,
        ids: ArrayLike | None = None,
        texts: ArrayLike | None = None,
        references: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        distances: ArrayLike | None = None,
        anls: ArrayLike | None = None,
        missed: int = 0,
        origin: Origin | None = None,
        source_rows: Callable[[], Iterator[pa.RecordBatch]] | None = None,
    ) -> None:
        placeholder = np.zeros(_length(confidence), dtype=bool) if correct is None else correct
        if correct is None and not _length(confidence):  # such as a page without entities
            self.confidence, outcomes = Samples(np.empty(0), np.empty(0, bool))
        else:
            self.confidence, outcomes = checked(confidence, placeholder)
        self.correct = None if correct is None else outcomes
        self.judged_by, self.notes, self.missed = judged_by, list(notes), missed
        self.categories = {
            name: values if isinstance(values, Categories) else Categories.of(values)
            for name, values in (categories or {}).items()
        }
        self.group, self.origin = group, origin
        if group is not None and group not in self.categories:
            raise InputError(f"the group {group!r} is not one of the categories")
        if evidence is not None and features:
            raise InputError("evidence brings its own features, so give one or the other")
        self.evidence: Evidence = (
            Scores(self.confidence, dict(features or {})) if evidence is None else evidence
        )
        self.ids, self.texts, self.references = (
            None if values is None else as_texts(values) for values in (ids, texts, references)
        )
        self.labels, self.distances, self.anls = (
            None if values is None else np.asarray(values) for values in (labels, distances, anls)
        )
        self._source_rows = source_rows
        self._check_lengths()

    @classmethod
    def from_texts(
        cls,
        confidence: ArrayLike,
        texts: ArrayLike,
        references: ArrayLike,
        *,
        normalize: bool = False,
        **others: Any,
    ) -> Self:
        """Items that are right where the text is its reference, by the rule used for files."""
        answers, wanted = as_texts(texts), as_texts(references)
        if len(answers) != len(wanted):
            raise InputError(f"there are {len(answers)} texts and {len(wanted)} references")
        pair = [
            pa.array(np.strings.strip(each).tolist(), pa.string()) for each in (answers, wanted)
        ]
        return cls(
            confidence,
            matches(*pair, normalize=normalize),
            comparison("the text", "its reference", normalize),
            texts=answers,
            references=wanted,
            distances=edit_distances(*pair, normalize=normalize),
            **others,
        )

    def __len__(self) -> int:
        return len(self.confidence)

    @property
    def samples(self) -> Samples:
        """The confidences and outcomes, for work that needs labels."""
        if self.correct is None:
            raise InputError("these predictions have no labels, so they can't be measured")
        return Samples(self.confidence, self.correct)

    def groups(self, column: str | None = None) -> NDArray[np.int32] | None:
        """Each item's group by that category or else the default, numbered in order of name."""
        chosen = column or self.group
        return None if chosen is None else self.categories[chosen].ranks()

    def slices(self, column: str) -> dict[str, Samples]:
        """The items of each value of a category, in order of name."""
        confidence, correct = self.samples
        members = self.categories[column].members()
        return {name: Samples(confidence[rows], correct[rows]) for name, rows in members.items()}

    def rows(self) -> Iterator[pa.RecordBatch]:
        """One row an item, in order: a table's own rows, or else id, text and confidence."""
        if self._source_rows:
            yield from self._source_rows()
            return
        ids = np.arange(len(self)) if self.ids is None else self.ids
        columns = {"id": ids, "prediction": self.texts, "confidence": self.confidence}
        for start in range(0, len(self), BATCH_ROWS):
            run = slice(start, start + BATCH_ROWS)
            yield pa.record_batch({n: c[run].tolist() for n, c in columns.items() if c is not None})

    def _check_lengths(self) -> None:
        columns: dict[str, object] = {
            name: getattr(self, name)
            for name in ("evidence", "ids", "texts", "references", "labels", "distances", "anls")
        }
        columns |= {f"category {name!r}": each.codes for name, each in self.categories.items()}
        for name, values in columns.items():
            if isinstance(values, Sized) and len(values) != len(self):
                raise InputError(f"confidence has {len(self)} values and {name} has {len(values)}")


def _length(values: object) -> int:
    return len(values) if isinstance(values, Sized) else 1


def as_texts(values: ArrayLike) -> Texts:
    if isinstance(values, np.ndarray) and values.dtype.kind == "T":
        return values
    if isinstance(values, pa.ChunkedArray):
        return np.concatenate([as_texts(chunk) for chunk in values.chunks])
    if isinstance(values, pa.StringArray) and not values.null_count:
        return np.array(values.to_pylist(), dtype=TEXT)
    cells = np.asarray(values, dtype=object)
    if cells.ndim != 1:
        raise InputError(f"texts have shape {cells.shape}, and must be one an item")
    # A table library turns the label "NA" into a missing value, which must not become "nan".
    for index, cell in enumerate(cells):
        if not isinstance(cell, str | int | np.integer):
            raise InputError(f"text {index} is {cell!r}, not a string. If it is empty, write ''")
    return cells.astype(TEXT)
