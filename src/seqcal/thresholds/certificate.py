"""The widest threshold that the labels can certify, or else what is missing."""

from dataclasses import dataclass
from math import ceil, log, log1p

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.groups import group_codes
from seqcal.metrics.samples import Floats, Samples, checked
from seqcal.thresholds.boundary import boundary
from seqcal.thresholds.units import Units, content_keys

MOST_LABELS = 10_000_000
LEAST_COVERAGE = 0.1


@dataclass(frozen=True)
class Certificate:
    """With chance `level`, like items at or above `threshold` err at most `max_error`."""

    threshold: float | None
    coverage: float
    """The share of the items that it accepts."""
    error: float | None
    """The share of those that are wrong."""
    max_error: float
    level: float
    items: int
    independent_items: int
    """Those that the proof rests on: all of them, or at most one of each group."""
    more_labels: int | None
    """About how many more like items would certify a threshold: 0 if one is, None if none do."""

    @property
    def explanation(self) -> str:
        aim = f"{100 * self.max_error:g}% error at level {self.level:g}"
        if self.threshold is not None:
            return f"A threshold that accepts {self.coverage:.1%} of items is certified for {aim}."
        refusal = f"No threshold is certified for {aim}."
        if self.more_labels is None:
            return f"{refusal} At the error observed, no practical number of labels would do."
        advice = f"{refusal} At the error observed, it takes about {self.more_labels:,} more labels"
        if self.independent_items == self.items:
            return f"{advice}."
        return (
            f"{advice}, in new groups: a group's items may err together, so these "
            f"{self.items:,} count as {self.independent_items:,}."
        )


def certified_threshold(
    confidence: ArrayLike,
    correct: ArrayLike,
    max_error: float = 0.01,
    level: float = 0.95,
    *,
    groups: ArrayLike | None = None,
) -> Certificate:
    """The lowest threshold whose error on like items is at most `max_error`, with chance `level`.

    Accept an item if its confidence is at or above the threshold. Nothing that shaped the
    confidences may have been fitted to these labels.
    """
    check_promise(max_error, level)
    everything = tested = checked(confidence, correct)
    items = len(everything.correct)
    if groups is not None:
        units = Units.shuffled(content_keys(*everything), group_codes(groups, items))
        tested = everything.take(units.independent_rows())
    scores = _Sorted(tested)
    threshold = scores.widest(max_error, level)
    accepted = everything.confidence >= (np.inf if threshold is None else threshold)
    more_labels: int | None = 0
    if threshold is None:
        observed = scores if groups is None else _Sorted(everything)
        needed = observed.labels_needed(scores.items, max_error, level)
        more_labels = needed and ceil((needed - scores.items) * items / scores.items)
    return Certificate(
        threshold=threshold,
        coverage=float(accepted.mean()),
        error=None if threshold is None else float(np.mean(~everything.correct[accepted])),
        max_error=float(max_error),
        level=float(level),
        items=items,
        independent_items=scores.items,
        more_labels=more_labels,
    )


def check_promise(max_error: float, level: float) -> None:
    for name, value, usual in (("max_error", max_error, 0.01), ("level", level, 0.95)):
        if not 0 < value < 1:
            raise InputError(f"{name} is {value}, and must lie between 0 and 1, such as {usual}")


class _Sorted:
    """The scores of the right and of the wrong items, the highest first."""

    def __init__(self, samples: Samples) -> None:
        confidence, correct = samples
        right, wrong = np.sort(confidence[correct]), np.sort(confidence[~correct])
        self.items = len(correct)
        self.right: Floats = right[::-1]
        # The most right items that a threshold can accept with at most 0, 1, 2... wrong ones.
        self.reach = np.append(len(right) - right.searchsorted(wrong[::-1], "right"), len(right))
        self.wrong: Floats = wrong[::-1]

    def widest(self, max_error: float, level: float) -> float | None:
        right, wrong = boundary(self.items, max_error, level)
        passed = wrong[self.reach.take(wrong, mode="clip") >= right]
        if not len(passed):
            return None
        allowed = min(passed.max(), len(self.wrong))
        accepted_wrong = self.wrong[:allowed]
        if allowed < len(self.wrong):  # a tie is accepted whole or not at all
            accepted_wrong = accepted_wrong[accepted_wrong > self.wrong[allowed]]
        return float(accepted_wrong.min(initial=self.right[self.reach[allowed] - 1]))

    def labels_needed(self, failed: int, max_error: float, level: float) -> int | None:
        """The size, above `failed`, at which a sample with these error rates would pass."""
        # A short run of right answers at the top is luck, and promises nothing.
        telling = self.reach >= min(LEAST_COVERAGE * self.items, 1 / max_error)
        reach = np.where(telling, self.reach, 0)
        if not (np.arange(len(reach)) * (1 - max_error) < reach * max_error).any():
            return None

        def passes(size: int) -> bool:
            right, wrong = boundary(size, max_error, level)
            scaled = reach.take(wrong * self.items // size, mode="clip")
            return bool((scaled * size >= right * self.items).any())

        low = max(failed, ceil(log(1 - level) / log1p(-max_error)) - 1)
        high = low + 1
        while high <= failed + MOST_LABELS and not passes(high):
            low, high = high, 2 * high
        if high > failed + MOST_LABELS:
            return None
        while high - low > max(1, (high - failed) // 50):
            middle = (low + high) // 2
            low, high = (low, middle) if passes(middle) else (middle, high)
        return high
