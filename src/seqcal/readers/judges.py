"""The two ways in which a table says whether an answer is right."""

from typing import Protocol

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from seqcal.errors import InputError
from seqcal.readers.columns import ColumnFinder
from seqcal.readers.matching import comparison, matches
from seqcal.readers.request import Request
from seqcal.readers.table import Batch
from seqcal.readers.values import as_labels, as_outcomes


class Judge(Protocol):
    names: list[str]
    description: str

    def outcomes(self, batch: Batch) -> NDArray[np.bool_]: ...

    def notes(self) -> list[str]: ...


class OutcomeColumn:
    def __init__(self, name: str) -> None:
        self.names = [name]
        self.description = f"column {name!r} says so"

    def outcomes(self, batch: Batch) -> NDArray[np.bool_]:
        return as_outcomes(batch[self.names[0]])

    def notes(self) -> list[str]:
        return []


class TextComparison:
    def __init__(self, prediction: str, reference: str, normalize: bool) -> None:
        self.names = [prediction, reference]
        self.description = comparison(repr(prediction), repr(reference), normalize)
        self._normalize = normalize
        self._empty_references = 0
        self._first_empty = ""

    def outcomes(self, batch: Batch) -> NDArray[np.bool_]:
        predictions, references = (as_labels(batch[name]) for name in self.names)
        empty = np.flatnonzero(np.asarray(pc.binary_length(references)) == 0)
        if len(empty) and not self._empty_references:
            self._first_empty = batch[self.names[1]].place(empty[0])
        self._empty_references += len(empty)
        return matches(predictions, references, normalize=self._normalize)

    def notes(self) -> list[str]:
        """A blank field has an empty reference, but so has an unlabelled row or a row of totals."""
        if not self._empty_references:
            return []
        return [
            f"{self._first_empty}: the reference is empty ({self._empty_references:,} in all), "
            "so only an empty prediction is right. Remove any rows that have no label"
        ]


def choose_judge(finder: ColumnFinder, request: Request) -> Judge:
    """An outcome column decides, unless an option asks for the texts to be compared."""
    columns, normalize = request.columns, request.normalize
    compare = normalize or columns.prediction or columns.reference or request.min_anls
    if compare and columns.correct:
        raise InputError(
            "--correct takes the outcomes as given, "
            "so it can't go with --prediction, --reference or --normalize"
        )
    if not compare:
        if columns.correct or finder.matching("correct"):
            return OutcomeColumn(finder.find(columns.correct or "correct", "--correct"))
        if not finder.matching("prediction") and not finder.matching("reference"):
            raise finder.lacks(
                "'correct', nor 'prediction' and 'reference'. "
                "Name others with --correct, or with --prediction and --reference."
            )
    elif normalize and not finder.matching(columns.prediction or "prediction"):
        raise finder.lacks(f"{columns.prediction or 'prediction'!r} for --normalize to compare.")
    prediction = finder.find(columns.prediction or "prediction", "--prediction")
    advice = "--reference, or give a file of them with --references"
    reference = finder.find(columns.reference or "reference", advice)
    if prediction == reference:
        raise InputError(f"{finder.path}: column {prediction!r} can't be compared with itself")
    return TextComparison(prediction, reference, normalize)
