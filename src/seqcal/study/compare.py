"""Paired differences between the methods of one model, on the same test samples."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from seqcal.metrics import paired_difference
from seqcal.predictions import UNCALIBRATED, Predictions
from seqcal.study.rows import Row

FAMILY_ERROR = 0.05
CONTROLS = ("nll", "base")


def comparison_rows(methods: Mapping[str, Predictions]) -> Iterator[Row]:
    """Every pair of methods, and each method against the control after each calibrator.

    The intervals of a metric hold all at once (Bonferroni), so that any of them may be quoted.
    """
    control = next(name for name in CONTROLS if name in methods)
    pairs = [(one, other, UNCALIBRATED) for one, other in combinations(methods, 2)]
    calibrators = [name for name in methods[control].confidence if name != UNCALIBRATED]
    pairs += [(method, control, calibrator) for calibrator in calibrators for method in methods]
    for method, against, calibrator in pairs:
        level = 1 - FAMILY_ERROR / len(pairs)
        one, other = methods[method], methods[against]
        differences = paired_difference(
            (one.confidence[UNCALIBRATED], one.correct),
            (other.confidence[calibrator], other.correct),
            level=level,
        )
        for metric, (value, low, high) in differences.items():
            row = {"against_calibrator": calibrator, "metric": metric, "level": level}
            yield row | dict(method=method, against=against, value=value, low=low, high=high)
            if calibrator == UNCALIBRATED:
                yield row | dict(method=against, against=method, value=-value, low=-high, high=-low)
