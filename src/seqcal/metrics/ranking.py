"""Accuracy, and how well confidence ranks right answers above wrong ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.samples import Floats, Integers, Samples, checked, ranked


class Errors(NamedTuple):
    """Each wrong sample's tie takes the ranks `[start, end)`, the most confident being rank 0."""

    start: Integers
    end: Integers
    total: int


class RiskArea:
    """AURC as a sum over errors. One at rank r counts towards the risk of every top k > r."""

    def __init__(self, total: int) -> None:
        by_rank = np.cumsum(1 / np.arange(total, 0, -1.0))[::-1]
        self._above_rank = np.zeros(total + 1)
        np.cumsum(by_rank, out=self._above_rank[1:])
        self._total = total

    def per_error(self, start: Integers, end: Integers) -> Floats:
        """The area that an error adds if it is equally likely at each rank of `[start, end)`."""
        ranks = np.maximum(end - start, 1)
        return (self._above_rank[end] - self._above_rank[start]) / ranks / self._total

    def oracle(self, errors: int | Integers) -> Floats:
        """The area if that many errors come last."""
        return (self._above_rank[-1] - self._above_rank[self._total - errors]) / self._total

    def with_excess(self, errors: Errors) -> tuple[float, float]:
        """AURC and E-AURC, held to their bounds against rounding."""
        area = min(float(self.per_error(errors.start, errors.end).sum()), 1.0)
        return area, max(area - float(self.oracle(len(errors.start))), 0.0)


def accuracy(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The share of right answers."""
    return float(checked(confidence, correct).correct.mean())


def aurc(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The mean over k of the error rate of the k most confident, averaged over orders of ties."""
    errors = locate_errors(ranked(confidence, correct))
    return RiskArea(errors.total).with_excess(errors)[0]


def e_aurc(confidence: ArrayLike, correct: ArrayLike) -> float:
    """`aurc` beyond that of a perfect ranking of the same answers."""
    errors = locate_errors(ranked(confidence, correct))
    return RiskArea(errors.total).with_excess(errors)[1]


def auroc(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The chance that a right answer outranks a wrong one, ties half. NaN without both kinds."""
    errors = locate_errors(ranked(confidence, correct))
    wrong = len(errors.start)
    pairs = wrong * (errors.total - wrong)
    return (_summed_rank(errors) - wrong**2 / 2) / pairs if pairs else float("nan")


def augrc(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The area under accepted errors, as a share of all samples, against coverage."""
    errors = locate_errors(ranked(confidence, correct))
    return (len(errors.start) * errors.total - _summed_rank(errors)) / errors.total**2


def locate_errors(samples: Samples) -> Errors:
    """Find the wrong ones among ranked samples, the least confident first."""
    scores, total = samples.confidence, len(samples.confidence)
    wrong = np.flatnonzero(~samples.correct)
    below, through = wrong, wrong + 1
    # Only tied errors need a search, and continuous scores have few.
    tied = np.flatnonzero(
        (scores.take(wrong - 1, mode="wrap") == scores[wrong])
        | (scores.take(wrong + 1, mode="wrap") == scores[wrong])
    )
    tied_scores = scores[wrong[tied]]
    below[tied] = np.searchsorted(scores, tied_scores, side="left")
    through[tied] = np.searchsorted(scores, tied_scores, side="right")
    return Errors(total - through, total - below, total)


def _summed_rank(errors: Errors) -> float:
    """The sum of the midpoints of the errors' ties."""
    return int(errors.start.sum() + errors.end.sum()) / 2
