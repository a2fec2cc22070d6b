"""How well scores rank right answers above wrong ones. Any real scores do, infinite ones too."""

from math import nan

import numpy as np
from numpy.typing import ArrayLike

from seqcal.metrics.losses import Losses, checked_losses
from seqcal.metrics.samples import Floats, Integers

# Beyond these, the series for harmonic numbers is exact in float64.
FIRST_HARMONICS = np.append(0, np.cumsum(1 / np.arange(1, 256)))


def aurc(
    confidence: ArrayLike, correct: ArrayLike | None = None, *, loss: ArrayLike | None = None
) -> float:
    """The mean over k of the error rate of the k most confident, averaged over orders of ties.

    A `loss` from 0 to 1, such as 1 - ANLS, may replace `correct`, here and in `e_aurc` and `augrc`.
    """
    return Errors(checked_losses(confidence, correct, loss).ranked()).aurc


def e_aurc(
    confidence: ArrayLike, correct: ArrayLike | None = None, *, loss: ArrayLike | None = None
) -> float:
    """`aurc` beyond that of a perfect ranking of the same answers."""
    return Errors(checked_losses(confidence, correct, loss).ranked()).e_aurc


def augrc(
    confidence: ArrayLike, correct: ArrayLike | None = None, *, loss: ArrayLike | None = None
) -> float:
    """The area under accepted errors, as a share of all samples, against coverage."""
    return Errors(checked_losses(confidence, correct, loss).ranked()).augrc


def auroc(confidence: ArrayLike, correct: ArrayLike) -> float:
    """The chance that a right answer outranks a wrong one, ties half. NaN without both kinds."""
    return Errors(checked_losses(confidence, correct).ranked()).auroc


class Errors:
    """The ranked samples that have a loss. Every ranking metric is a sum over them.

    Each one's tie takes the ranks `[start, end)`, the most confident sample being rank 0.
    """

    def __init__(self, ranked: Losses) -> None:
        scores = ranked.score
        self.total, self.graded = len(scores), ranked.graded
        self.rows = rows = np.flatnonzero(ranked.loss)
        self.loss = ranked.loss[rows].astype(np.float64)
        self.start, self.end = self.total - 1 - rows, self.total - rows
        # Only tied errors need a search, and continuous scores have few.
        tied = np.flatnonzero(
            (scores.take(rows - 1, mode="wrap") == scores[rows])
            | (scores.take(rows + 1, mode="wrap") == scores[rows])
        )
        tied_scores = scores[rows[tied]]
        self.start[tied] = self.total - np.searchsorted(scores, tied_scores, side="right")
        self.end[tied] = self.total - np.searchsorted(scores, tied_scores, side="left")

    @property
    def aurc(self) -> float:
        return min(float((self.loss * self.weight(self.start, self.end)).sum()) / self.total, 1.0)

    @property
    def e_aurc(self) -> float:
        oracle = (np.sort(self.loss) * self.weight_at(self.last_ranks)).sum() / self.total
        return max(self.aurc - float(oracle), 0.0)

    @property
    def augrc(self) -> float:
        return float((self.loss * self.outranked).sum()) / self.total**2

    @property
    def auroc(self) -> float:
        wrong = len(self.rows)
        pairs = wrong * (self.total - wrong)
        return (int(self.start.sum() + self.end.sum()) - wrong**2) / (2 * pairs) if pairs else nan

    @property
    def outranked(self) -> Floats:
        """How many samples lie below the middle of each error's tie."""
        return self.total - (self.start + self.end) / 2

    @property
    def last_ranks(self) -> Integers:
        """Where a perfect ranking puts the errors."""
        return np.arange(self.total - len(self.rows), self.total)

    def weight(self, start: Integers, end: Integers) -> Floats:
        """The mean weight in AURC of the ranks `[start, end)`."""
        weights, tied = self.weight_at(start), np.flatnonzero(end - start > 1)
        start, end, after = start[tied], end[tied], self.weight_at(end[tied])
        weights[tied] = after + 1 - start * (weights[tied] - after) / (end - start)
        return weights

    def weight_at(self, rank: Integers) -> Floats:
        """A loss at rank r adds 1/k to the risk of each top k > r."""
        return _harmonic(np.array([self.total])) - _harmonic(rank)


def _harmonic(counts: Integers) -> Floats:
    """1 + 1/2 + ... + 1/count."""
    sizes = np.maximum(counts, 1.0)
    inverse = 1 / sizes
    sums = np.log(sizes) + np.euler_gamma
    sums += inverse * (1 / 2 - inverse * (1 / 12 - inverse**2 / 120))
    few = np.flatnonzero(counts < len(FIRST_HARMONICS))
    sums[few] = FIRST_HARMONICS[counts[few]]
    return sums
