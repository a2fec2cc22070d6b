"""The input of ranking metrics: any real scores, with outcomes or with graded losses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.groups import grouped
from seqcal.metrics.intervals import Resampling
from seqcal.metrics.samples import (
    Flags,
    Floats,
    Integers,
    Samples,
    as_flags,
    check_fractions,
    matching,
    numbers,
    refuse,
)


class Losses(NamedTuple):
    """A higher score means more sure. A loss is a fraction, or a flag for a wrong answer."""

    score: Floats
    loss: Floats | Flags

    @property
    def graded(self) -> bool:
        return self.loss.dtype != bool

    def ranked(self) -> "Losses":
        """By rising score, with the greater losses first in a tie."""
        if self.graded:
            return self._take(self._order())
        if self.score.min() >= 0:
            score, right = Samples(self.score, self.loss == 0).sorted_by_size()
            return Losses(score, ~right)
        negative = self.score < 0
        below = Samples(self.score[negative], self.loss[negative] == 1).sorted_by_size()
        above = Samples(self.score[~negative], self.loss[~negative] == 0).sorted_by_size()
        return Losses(
            np.concatenate([-below.confidence[::-1], above.confidence]),
            np.concatenate([below.correct[::-1], ~above.correct]),
        )

    def ranked_with(
        self, groups: ArrayLike | None, plan: Resampling
    ) -> tuple["Losses", Resampling]:
        if groups is None:
            return self.ranked(), plan
        order = self._order()
        losses = self._take(order)
        return losses, replace(plan, groups=grouped(groups, order, *losses))

    def _order(self) -> Integers:
        return np.lexsort((np.negative(self.loss) if self.graded else self.loss == 0, self.score))

    def _take(self, rows: Integers) -> "Losses":
        return Losses(self.score[rows], self.loss[rows])


def checked_losses(
    confidence: ArrayLike, correct: ArrayLike | None, loss: ArrayLike | None = None
) -> Losses:
    scores = checked_scores("confidence", confidence)
    if correct is not None and loss is None:
        return Losses(scores, ~as_flags(matching("correct", correct, scores)))
    if loss is None or correct is not None:
        raise InputError("give either correct or loss")
    losses = matching("loss", loss, scores).astype(np.float64, copy=False)
    check_fractions("loss", losses, "a loss")
    return Losses(scores, losses)


def checked_scores(name: str, values: ArrayLike) -> Floats:
    scores = numbers(name, values).astype(np.float64, copy=False)
    refuse(name, scores, np.isnan(scores), "a score")
    return scores
