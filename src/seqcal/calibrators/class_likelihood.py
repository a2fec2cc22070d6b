"""The temperature under which a classifier's true labels are likeliest."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.samples import Integers
from seqcal.scores import ClassLogits
from seqcal.scores.arrays import as_integers, check_within
from seqcal.scores.softmax import UNDERFLOW

BOUND = 100.0
LAST_STEP = 0.01
"""As a share of 1/T. A step that small leaves an error of its square."""
WARM_UP_ITEMS = 4000


def likeliest_temperature(logits: ClassLogits, labels: ArrayLike) -> tuple[float, bool]:
    """The temperature, and whether it is at a bound. Its log loss never exceeds that of T = 1."""
    gaps = logits.shortfall(checked_labels(logits, labels))
    # A label with no probability at all has an infinite loss at every temperature.
    possible = np.flatnonzero(gaps < -UNDERFLOW * BOUND)
    if not len(possible):
        return 1.0, False
    logits, gaps = logits[possible], gaps[possible]
    inverse, mean_gap = 1.0, float(gaps.mean())
    if (stride := len(gaps) // WARM_UP_ITEMS) > 1:
        few = np.lexsort((logits.log_confidence(), gaps))[stride // 2 :: stride]
        inverse = _newton(logits[few], float(gaps[few].mean()), inverse)
    inverse = _newton(logits, mean_gap, inverse)
    if _loss(logits, mean_gap, inverse) >= _loss(logits, mean_gap, 1.0):
        return 1.0, False
    return 1 / inverse, inverse in (1 / BOUND, BOUND)


def checked_labels(logits: ClassLogits, labels: ArrayLike) -> Integers:
    classes = as_integers("labels", labels)
    if classes.shape != (len(logits),):
        raise InputError(f"labels has shape {classes.shape}, and logits has {len(logits)} items")
    check_within("labels", classes, 0, logits.classes - 1)
    return classes


def _loss(logits: ClassLogits, mean_gap: float, inverse: float) -> float:
    return float(inverse * mean_gap - logits.log_confidence(1 / inverse).mean())


def _newton(logits: ClassLogits, mean_gap: float, inverse: float) -> float:
    """The loss is convex in 1/T, so the sign of each slope also narrows a bracket."""
    if not mean_gap:  # with every answer right, sharper is always better
        return BOUND
    low, high = 1 / BOUND / 2, BOUND * 2
    while high > low * (1 + LAST_STEP**2):
        expected, bend = (float(each.mean()) for each in logits.shortfall_moments(1 / inverse))
        slope = mean_gap - expected
        low, high = (low, inverse) if slope > 0 else (inverse, high)
        target = inverse - slope / bend if bend > 0 else 0
        if abs(target - inverse) < LAST_STEP * inverse:
            inverse = target
            break
        inverse = target if low < target < high else sqrt(low * high)
    return min(max(inverse, 1 / BOUND), BOUND)
