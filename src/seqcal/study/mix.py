"""Calibration as the test data moves from an easy dataset to a hard one."""

from collections.abc import Iterator

import numpy as np

from seqcal.errors import InputError, nearest
from seqcal.metrics import summarize
from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.rows import Row

STEPS = 5
METRICS = ("accuracy", "ece", "ece_floor")


def mix_rows(predictions: Predictions, easy: str, hard: str) -> Iterator[Row]:
    """All methods get the same mixes, and all mixes one size, since ECE's bias changes with it."""
    random = np.random.default_rng(0)
    drawn = {}
    for name in (easy, hard):
        drawn[name] = random.permutation(np.flatnonzero(predictions.datasets == name))
        if not len(drawn[name]):
            raise InputError(
                f"mix: no test set is '{name}'; {nearest(name, set(predictions.datasets))}"
            )
    size = min(map(len, drawn.values()))
    for step in range(STEPS + 1):
        from_hard = round(size * step / STEPS)
        rows = np.concatenate([drawn[easy][: size - from_hard], drawn[hard][:from_hard]])
        summary = summarize(predictions.confidence[UNCALIBRATED][rows], predictions.correct[rows])
        for metric in METRICS:
            place = {"easy": easy, "hard": hard, "share": step / STEPS, "n": size}
            yield {**place, "metric": metric, **summary[metric]._asdict()}
