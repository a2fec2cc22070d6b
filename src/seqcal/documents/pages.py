"""A class for each document, from a classifier's logits for each of its pages."""

from collections.abc import Callable
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from seqcal.calibrators.class_likelihood import checked_labels, likeliest_temperature
from seqcal.errors import InputError, nearest
from seqcal.metrics.samples import Flags, Floats, Integers
from seqcal.scores import ClassLogits
from seqcal.scores.arrays import Selection, sequence_rows
from seqcal.scores.evidence import Temperatures, step_temperatures
from seqcal.scores.softmax import Scale, Softmax
from seqcal.uncertainty.pooling import unordered_mean

TEMPERATURES = 3
"""For the first page, the second, and all later ones."""
LEAST_TO_FIT = 30
"""A position that fewer documents reach shares the temperature of the one before."""


def _votes(pages: Floats) -> Flags:
    return pages.argmax(axis=2, keepdims=True) == np.arange(pages.shape[2])


def _max_confidence(pages: Floats) -> Floats:
    """Of equally sure pages, those count whose class has the highest mean probability."""
    confidence = pages.max(axis=2, keepdims=True)
    claims = _votes(pages) & (confidence == confidence.max(axis=0))
    winner = np.where(claims.any(axis=0), unordered_mean(pages), -1).argmax(axis=1)
    chosen = claims[:, np.arange(len(winner)), winner, None]
    return unordered_mean(pages * chosen) / chosen.mean(axis=0)


def _hard_voting(pages: Floats) -> Floats:
    """The mean probabilities are one more vote: enough to break a tie, never to undo a lead."""
    return (_votes(pages).sum(axis=0) + unordered_mean(pages)) / (len(pages) + 1)


# From probabilities of [pages, documents, classes] to those of [documents, classes].
STRATEGIES: dict[str, Callable[[Floats], Floats]] = {
    "first": lambda pages: pages[0],
    "second": lambda pages: pages[:2][-1],
    "last": lambda pages: pages[-1],
    "max_confidence": _max_confidence,
    "soft_voting": unordered_mean,
    "hard_voting": _hard_voting,
}
BEST_CASES = ("first+second", "first+last", "second+last", "first+second+last")
ANY_PAGE = "any_page"


class Pages:
    """`logits` is [documents, pages, classes], or a list with one [pages, classes] array each.

    `lengths` counts each document's pages, where they are padded or laid end to end.
    """

    def __init__(self, logits: Any, lengths: Any = None, *, scale: Scale | None = None) -> None:
        values, self._runs = sequence_rows(logits, lengths)
        self._softmax = Softmax(values, self._runs, scale)
        if not self.lengths.all():
            raise InputError(f"document {self.lengths.argmin()} has no pages")

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, documents: Selection) -> Self:
        selected = copy(self)
        selected._runs = self._runs.take(np.atleast_1d(np.arange(len(self))[documents]))
        return selected

    @property
    def lengths(self) -> Integers:
        return self._runs.lengths

    def combined(self, strategy: str, temperature: Temperatures = 1.0) -> ClassLogits:
        """The documents' probabilities, by one of `STRATEGIES`.

        `temperature` calibrates the pages first: one for each position, the last of them repeated.
        """
        if strategy in (*BEST_CASES, ANY_PAGE):
            raise InputError(
                f"'{strategy}' picks a page by looking at the label, so it is an upper bound "
                "and has no confidence. `seqcal pages` prints its accuracy"
            )
        if strategy not in STRATEGIES:
            raise InputError(
                f"pages can't be combined by '{strategy}'; {nearest(strategy, STRATEGIES)}"
            )
        temperatures = step_temperatures(temperature)
        table = np.empty((len(self), self._softmax.classes))
        for count in np.unique(self.lengths):
            alike = self.lengths == count
            starts = self._runs.starts[alike]
            pages = [
                self._softmax.probabilities(starts + page, temperatures[: page + 1][-1])
                for page in range(count)
            ]
            table[alike] = STRATEGIES[strategy](np.stack(pages))
        documents = ClassLogits(table, scale="probability")
        documents.combination = f"pages by {strategy}"
        if set(temperatures) != {1}:
            documents.combination += (
                f" at temperatures {', '.join(f'{t:.4g}' for t in temperatures)}"
            )
        return documents

    def fit_temperatures(self, labels: ArrayLike) -> list[float]:
        """Those under which each page best gives its document's label. For other documents."""
        classes, runs = self.checked(labels), self._runs
        reached = [np.count_nonzero(self.lengths > page) for page in range(1, TEMPERATURES)]
        last = sum(count >= LEAST_TO_FIT for count in reached)
        positions, fitted = runs.positions().clip(max=last), []
        for chosen in (positions == position for position in range(last + 1)):
            table = self._softmax.probabilities(runs.places()[chosen], 1.0)
            pages = ClassLogits(table, scale="probability")
            fitted.append(likeliest_temperature(pages, classes[runs.owners()[chosen]])[0])
        return fitted

    def best_cases(self, labels: ArrayLike) -> dict[str, Flags]:
        """Whether any of the named pages is right. No system can know which: these are bounds."""
        classes, runs = self.checked(labels), self._runs
        right = {
            name: self.combined(name).predicted == classes for name in ("first", "second", "last")
        }
        cases = {
            case: np.any([right[name] for name in case.split("+")], axis=0) for case in BEST_CASES
        }
        each = self._softmax.best[runs.places()] == classes[runs.owners()]
        return cases | {ANY_PAGE: np.bincount(runs.owners(), each) > 0}

    def checked(self, labels: ArrayLike) -> Integers:
        """One class for each document."""
        return checked_labels(self.combined("first"), labels)
