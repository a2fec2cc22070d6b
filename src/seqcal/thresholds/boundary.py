"""The counts of right and wrong items that prove a threshold safe, however many are tried.

docs/calibrate.md shows that no population is more likely to earn a false certificate than one
whose items are all wrong with chance `max_error`. Its errors are a random walk, so that chance
can be computed exactly.
"""

from functools import lru_cache
from math import log, log1p
from typing import NamedTuple

import numpy as np

from seqcal.metrics.samples import Floats, Integers

LOOKS = 200
NEGLIGIBLE = 1e-16


class Boundary(NamedTuple):
    """A threshold passes if, for some i, it accepts at least `right[i]` and at most `wrong[i]`."""

    right: Integers
    wrong: Integers


class _Counts(NamedTuple):
    """A distribution over `least`, `least + 1` and so on."""

    least: int
    chances: Floats


@lru_cache(maxsize=1024)
def boundary(items: int, max_error: float, level: float) -> Boundary:
    """The walk may have crossed with chance `(1 - level) * k / items` by its k-th item.

    Each point of coverage is worth the same, so each gets the same share of the chance to fail.
    """
    # Closer together at first, where a few items more or less matter most.
    looks = np.unique(np.ceil(items * np.linspace(0, 1, LOOKS + 1) ** 2).astype(np.int64))
    uncrossed, spent, corners = _Counts(0, np.ones(1)), 0.0, []
    for look, step in zip(looks[1:].tolist(), np.diff(looks).tolist(), strict=True):
        more = _binomial(step, max_error)
        least, chances = _trimmed(
            uncrossed.least + more.least, np.convolve(uncrossed.chances, more.chances)
        )
        at_most = np.cumsum(chances[:-1])
        crossing = int(at_most.searchsorted((1 - level) * look / items - spent, side="right"))
        if crossing:
            wrong = least + crossing - 1
            corners.append((look - wrong, wrong))
            spent += at_most[crossing - 1]
        uncrossed = _Counts(least + crossing, chances[crossing:])
    return Boundary(*np.array(corners, dtype=np.int64).reshape(-1, 2).T)


@lru_cache(maxsize=1024)
def _binomial(trials: int, chance: float) -> _Counts:
    counts = np.arange(trials)
    ratios = np.log((trials - counts) / (counts + 1)) + log(chance) - log1p(-chance)
    logs = np.concatenate([[0], np.cumsum(ratios)])
    chances = np.exp(logs - logs.max())
    return _trimmed(0, chances / chances.sum())


def _trimmed(least: int, chances: Floats) -> _Counts:
    kept = np.flatnonzero(chances > NEGLIGIBLE)
    return _Counts(least + int(kept[0]), chances[kept[0] : kept[-1] + 1].copy())
