"""How one method's calibrators do on the check split, clean and corrupted."""

from collections.abc import Iterator, Mapping

import numpy as np

from seqcal.metrics import Estimate, summarize
from seqcal.names import CLEAN
from seqcal.predictions import Predictions
from seqcal.study.estimates import estimate_rows
from seqcal.study.rows import Row

CORRUPTED = "mean of corruptions"
METRICS = ("accuracy", "mean_confidence", "ece", "ece_floor", "e_aurc")


def check_rows(conditions: Mapping[str, Predictions]) -> Iterator[Row]:
    clean = conditions[CLEAN]
    for calibrator in clean.confidence:
        found = {name: _measured(each, calibrator) for name, each in conditions.items()}
        if corrupted := [each for name, each in found.items() if name != CLEAN]:
            found[CORRUPTED] = {name: _mean([each[name] for each in corrupted]) for name in METRICS}
        for condition, estimates in found.items():
            place = {"calibrator": calibrator, "condition": condition, "n": len(clean.correct)}
            yield from ({**place, **row} for row in estimate_rows(estimates))


def _measured(predictions: Predictions, calibrator: str) -> dict[str, Estimate]:
    estimates = summarize(predictions.confidence[calibrator], predictions.correct)
    return {name: estimates[name] for name in METRICS}


def _mean(estimates: list[Estimate]) -> Estimate:
    """The conditions share their samples, so averaging is not taken to narrow the interval."""
    return Estimate(*np.mean(estimates, axis=0).tolist())
