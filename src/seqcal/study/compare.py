"""Paired differences between the methods of one model, on the same test samples."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from seqcal.metrics import Estimate, accuracy, ace, e_aurc, ece, paired_difference
from seqcal.metrics.intervals import shared_level
from seqcal.names import BASE, CONTROL, UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.rows import Row
from seqcal.study.seeds import over_seeds

CONTROLS = (CONTROL, BASE)
METRICS: dict[str, Callable[..., float]] = {
    "accuracy": accuracy,
    "ece": ece,
    "ace": ace,
    "e_aurc": e_aurc,
}

Run = tuple[NDArray[np.float64], NDArray[np.bool_]]


def comparison_rows(methods: Mapping[str, Sequence[Predictions]]) -> Iterator[Row]:
    """Every pair of methods, and each against the calibrated control. A method has a run a seed.

    The intervals of a metric hold all at once (Bonferroni), so that any of them may be quoted.
    """
    control = next(name for name in CONTROLS if name in methods)
    pairs = [(one, other, UNCALIBRATED) for one, other in combinations(methods, 2)]
    calibrators = [name for name in methods[control][0].confidence if name != UNCALIBRATED]
    pairs += [(method, control, calibrator) for calibrator in calibrators for method in methods]
    for method, against, calibrator in pairs:
        level = shared_level(len(pairs))
        one = [(run.confidence[UNCALIBRATED], run.correct) for run in methods[method]]
        other = [(run.confidence[calibrator], run.correct) for run in methods[against]]
        for metric, (value, low, high) in differences(one, other, level).items():
            row = {"against_calibrator": calibrator, "metric": metric, "level": level}
            yield row | dict(method=method, against=against, value=value, low=low, high=high)
            if calibrator == UNCALIBRATED:
                yield row | dict(method=against, against=method, value=-value, low=-high, high=-low)


def differences(
    one: list[Run], other: list[Run], level: float, metrics: Sequence[str] = ("accuracy", "ece")
) -> dict[str, Estimate]:
    """The mean over the first's seeds, minus that over the other's."""
    matched = islice(zip(cycle(one), cycle(other)), max(len(one), len(other)))
    paired = [paired_difference(*pair, level=level, metrics=metrics) for pair in matched]
    found = {}
    for name in metrics:
        groups = [[METRICS[name](*run) for run in runs] for runs in (one, other)]
        value, low, high = over_seeds([each[name] for each in paired], groups, level)
        # With unequal numbers of seeds, the matching counts some runs more than others.
        shift = fmean(groups[0]) - fmean(groups[1]) - value
        found[name] = Estimate(value + shift, max(low + shift, -1), min(high + shift, 1))
    return found
