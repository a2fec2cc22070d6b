"""Checks how often a certified threshold breaks its promise, and how much it accepts.

Samples are drawn with replacement from a population, on which each threshold is then judged.
Usage: python checks/threshold_promise.py [LOGITS.npz ...]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from seqcal.metrics.samples import Floats
from seqcal.scores import ClassLogits
from seqcal.thresholds import certified_threshold

MAX_ERROR, LEVEL, DRAWS = 0.01, 0.9, 1000


def populations(files: list[str]) -> Iterator[tuple[str, int, Floats, Floats]]:
    """A name, a sample size, and each member's confidence and chance of being wrong."""
    even = np.linspace(0, 1, 100_001)
    rising = 0.002 + 0.2 * (1 - even) ** 4
    yield "flat error of 1.05%", 5000, even, np.full_like(even, 0.0105)
    yield "flat error of 1.001%", 5000, even, np.full_like(even, 0.01001)
    yield "rising error", 5000, even, rising
    yield "rising error, six distinct scores", 5000, np.round(even * 5) / 5, rising
    yield "flat error of 1.05%, small sample", 300, even, np.full_like(even, 0.0105)
    yield "rising error, small sample", 600, even, rising
    yield "only the top fifth clean", 5000, even, np.where(even > 0.8, 0, 0.2)
    for file in files:
        with np.load(file) as stored:
            logits = ClassLogits(stored["logits"])
            wrong = logits.predicted != stored["labels"]
        yield Path(file).name, 5000, logits.score(), wrong.astype(np.float64)


def trial(size: int, confidence: Floats, risk: Floats) -> tuple[float, float]:
    """The share of broken promises, and the mean coverage, counting a refusal as 0."""
    random, broken, coverage = np.random.default_rng(0), 0, 0.0
    for rows in (random.integers(len(risk), size=size) for _ in range(DRAWS)):
        correct = random.random(size) >= risk[rows]
        threshold = certified_threshold(confidence[rows], correct, MAX_ERROR, LEVEL).threshold
        if threshold is not None:
            accepted = confidence >= threshold
            broken += risk[accepted].mean() > MAX_ERROR
            coverage += accepted.mean()
    return broken / DRAWS, coverage / DRAWS


def main(files: list[str]) -> bool:
    print(f"{'population':36}{'sample':>8}{'broken':>8}{'coverage':>10}")
    worst = 0.0
    for name, size, confidence, risk in populations(files):
        broken, coverage = trial(size, confidence, risk)
        print(f"{name:36}{size:8}{broken:8.1%}{coverage:10.3f}")
        worst = max(worst, broken)
    # The bound is tight for a flat error just over the limit, so allow for the draws' own noise.
    return worst <= 1 - LEVEL + 3 * np.sqrt(LEVEL * (1 - LEVEL) / DRAWS)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
