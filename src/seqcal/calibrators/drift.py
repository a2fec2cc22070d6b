"""Whether new confidences are still distributed like those that a calibration was fitted on."""

from dataclasses import dataclass
from math import log, sqrt
from typing import Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from seqcal.calibrators.curve import check_rising
from seqcal.catalog import Share
from seqcal.metrics.samples import Floats, Integers
from seqcal.settings import Settings

QUANTILES = 100
FALSE_ALARMS = 0.001
"""Low, since every batch of a running system is tested."""
LEAST_DISTANCE = 0.05
"""Millions of rows would make any difference significant."""


@dataclass(frozen=True)
class Drift:
    distance: float
    """The largest change in the share of items below some confidence (Kolmogorov-Smirnov)."""
    limit: float
    """The distance that is both beyond chance and large enough to matter."""
    mean_before: float
    mean_now: float

    @property
    def drifted(self) -> bool:
        return self.distance > self.limit

    @property
    def explanation(self) -> str:
        if self.limit == 1:
            return "There are too few scores to tell whether they have drifted."
        apart = (n for n in range(3, 10) if round(self.distance, n) != round(self.limit, n))
        digits = next(apart, 3)
        sizes = f"distance {self.distance:.{digits}f}, limit {self.limit:.{digits}f}"
        if not self.drifted:
            return f"These scores show no drift from those it was fitted on ({sizes})."
        return (
            f"These scores have drifted from those it was fitted on ({sizes}; mean "
            f"{self.mean_before:.1%} then, {self.mean_now:.1%} now). The calibration and its "
            "threshold may not hold: label some new items and calibrate again."
        )


class Sketch(Settings):
    """A distribution of raw confidences, in little space."""

    items: PositiveInt
    mean: Share
    group_size: float = Field(ge=1)
    """That of the average item's group."""
    group_likeness: Share
    """The correlation between the ranks of a group's items."""
    scores: list[Share] = Field(min_length=1)
    share_below: list[Share]
    share_up_to: list[Share]

    @classmethod
    def of(cls, confidence: Floats, groups: Integers | None) -> Self:
        ordered = np.sort(confidence)
        scores = np.unique(ordered[np.linspace(0, len(ordered) - 1, QUANTILES + 1).astype(int)])
        below, up_to = _shares(ordered, scores)
        size, likeness = 1.0, 0.0
        if groups is not None:
            ranks = np.interp(confidence, scores, (below + up_to) / 2)
            size, likeness = _group_size(groups), _likeness(ranks, groups)
        return cls(
            items=len(ordered),
            mean=ordered.mean(),
            group_size=size,
            group_likeness=likeness,
            scores=scores.tolist(),
            share_below=below.round(6).tolist(),
            share_up_to=up_to.round(6).tolist(),
        )

    def drift(self, confidence: Floats, groups: Integers | None) -> Drift:
        ordered = np.sort(confidence)
        change = _shares(ordered, np.array(self.scores)) - [self.share_below, self.share_up_to]
        size = min(self.group_size, len(ordered)) if groups is None else _group_size(groups)
        variance = self._variance(self.items, self.group_size) + self._variance(len(ordered), size)
        by_chance = sqrt(log(2 / FALSE_ALARMS) / 2 * variance)
        return Drift(
            distance=float(np.abs(change).max()),
            limit=min(max(by_chance, LEAST_DISTANCE), 1.0),
            mean_before=self.mean,
            mean_now=float(ordered.mean()),
        )

    def _variance(self, items: int, group_size: float) -> float:
        """One over the number of independent items that would tell as much (Kish)."""
        return (1 + (group_size - 1) * self.group_likeness) / items

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        check_rising(self.scores, len(self.share_below))
        check_rising(self.scores, len(self.share_up_to))
        return self


def _shares(ordered: Floats, scores: Floats) -> Floats:
    """Both sides of each score, so that a tie is compared exactly."""
    counts = [ordered.searchsorted(scores, "left"), ordered.searchsorted(scores, "right")]
    return np.array(counts) / len(ordered)


def _group_size(groups: Integers) -> float:
    return float(np.square(np.bincount(groups)).sum() / len(groups))


def _likeness(ranks: Floats, groups: Integers) -> float:
    centred = ranks - ranks.mean()
    alone = centred @ centred
    if_identical = alone * (_group_size(groups) - 1)
    between_pairs = np.square(np.bincount(groups, centred)).sum() - alone
    # Rounded, since the last bits of a sum depend on the order of the rows.
    return round(float(np.clip(between_pairs / if_identical, 0, 1)), 6) if if_identical else 0.0
