"""Metrics of confidences against outcomes."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.environment import Environment
from benchmarks.row import Faster, Row, Run, Side, ours
from seqcal import metrics

PEERS = Environment("calibration", shares_ours=True)


def write_samples(count: int, folder: Path, quick: bool) -> None:
    random = np.random.default_rng(0)
    confidence = random.beta(5, 0.6, count // 100 if quick else count)
    correct = random.random(len(confidence)) < confidence**1.5
    np.savez(folder / "samples.npz", confidence=confidence, correct=correct)


def metric(folder: Path, function: str) -> Run:
    return partial(getattr(metrics, function), *np.load(folder / "samples.npz").values())


ROWS = [
    Row(
        "ece",
        "ECE, 1e6 items",
        partial(write_samples, 10**6),
        ours(metric, function="ece"),
        Faster(1),
        [Side("relplot", "benchmarks.peers.metrics:relplot_ece", PEERS, package="relplot")],
    )
]
