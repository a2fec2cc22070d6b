"""How often the intervals hold the truth, on models whose truth is known.

As a script it prints the tables of docs/metrics.md: test_coverage.py SIZE RUNS
"""

import sys
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from scipy.stats import beta

from seqcal.metrics import paired_difference, summarize

BINS = 15
GRID = (np.arange(30_000) + 0.5) / 30_000


class Model(NamedTuple):
    """Confidence is Beta(a, b), and an answer is right with chance confidence ** power."""

    a: float
    b: float
    power: float


MODELS = {
    "calibrated": Model(5, 0.6, 1),
    "slightly over": Model(5, 0.6, 1.1),
    "badly over": Model(5, 0.6, 2.5),
    "under": Model(2, 1, 0.6),
    "rarely wrong": Model(20, 0.1, 2),
}


@cache
def population(model):
    confidence = beta.ppf(GRID, model.a, model.b)
    return confidence, confidence**model.power


@cache
def truth(model):
    confidence, chance = population(model)
    gap = chance - confidence
    number = np.ceil(confidence * BINS).astype(int)
    gaps, sizes = np.bincount(number, gap), np.bincount(number)
    risk = np.mean(np.cumsum(1 - chance[::-1]) / np.arange(1, len(GRID) + 1))
    right = chance.mean()
    return {
        "accuracy": right,
        "mean_confidence": confidence.mean(),
        "ece": np.abs(gaps).sum() / len(GRID),
        "ace": np.abs(gap.reshape(BINS, -1).mean(axis=1)).mean(),
        "mce": np.abs(gaps / np.maximum(sizes, 1)).max(),
        "aurc": risk,
        "e_aurc": risk - (1 - right + right * np.log(right)),
    }


def draw(model, rows, luck):
    confidence, chance = population(model)
    return confidence[rows], luck < chance[rows]


def coverage(model, size, runs, resamples=1000):
    """Each metric's share of intervals that hold the truth, and ECE's mean width."""
    rng = np.random.default_rng(size)
    summaries = [
        summarize(
            *draw(model, rng.integers(len(GRID), size=size), rng.random(size)),
            resamples=resamples,
            seed=run,
        )
        for run in range(runs)
    ]
    held = {
        name: np.mean([each[name].low <= true <= each[name].high for each in summaries])
        for name, true in truth(model).items()
    }
    return held, np.mean([each["ece"].high - each["ece"].low for each in summaries])


PAIRS = {
    "both calibrated, alike": (MODELS["calibrated"], MODELS["calibrated"]),
    "both calibrated, unlike": (Model(1, 1, 1), Model(20, 0.3, 1)),
    "both slightly over": (MODELS["slightly over"], MODELS["slightly over"]),
    "both badly over": (MODELS["badly over"], MODELS["badly over"]),
    "badly over, calibrated": (MODELS["badly over"], MODELS["calibrated"]),
    "slightly over, calibrated": (MODELS["slightly over"], MODELS["calibrated"]),
}


def paired_rates(pair, size, runs, level=0.95):
    """By metric, the shares of intervals that miss the true difference, and that leave out 0."""
    rng = np.random.default_rng(size)
    differences = []
    for run in range(runs):
        rows, luck = rng.integers(len(GRID), size=(2, size)), rng.random((2, size))
        # Real models agree on many samples.
        shared = rng.random(size) < 0.6
        rows[1, shared], luck[1, shared] = rows[0, shared], luck[0, shared]
        differences.append(paired_difference(*map(draw, pair, rows, luck), level=level, seed=run))

    def outside(name, point):
        return np.mean([not each[name].low <= point <= each[name].high for each in differences])

    return {
        name: (outside(name, truth(pair[0])[name] - truth(pair[1])[name]), outside(name, 0))
        for name in ("accuracy", "ece")
    }


@pytest.mark.parametrize("size", [300, 8500])
@pytest.mark.parametrize("name", ["calibrated", "slightly over", "badly over", "rarely wrong"])
def test_intervals_hold_the_truth(name, size):
    held, _ = coverage(MODELS[name], size, runs=100, resamples=200)
    assert min(held.values()) >= 0.88, held


def test_a_calibrated_model_has_0_in_its_ece_interval_and_seldom_passes_its_floor():
    rng = np.random.default_rng(0)
    runs = [
        summarize(*draw(MODELS["calibrated"], rows, rng.random(2000)), resamples=400, seed=run)
        for run, rows in enumerate(rng.integers(len(GRID), size=(300, 2000)))
    ]
    assert all(run["ece"].value > 0 for run in runs)
    assert np.mean([run["ece"].low == 0 for run in runs]) >= 0.95
    assert 0.02 <= np.mean([run["ece"].value > run["ece_floor"].value for run in runs]) <= 0.09


def test_ece_interval_of_a_clear_fault_is_about_as_narrow_as_its_spread_allows():
    confidence, chance = population(MODELS["badly over"])
    variance = np.mean(chance * (1 - chance)) + np.var(chance - confidence)
    _, width = coverage(MODELS["badly over"], 8500, runs=10)
    assert width == pytest.approx(2 * 1.96 * np.sqrt(variance / 8500), rel=0.15)


@pytest.mark.parametrize("size", [300, 3000])
@pytest.mark.parametrize("name", PAIRS)
def test_paired_intervals_seldom_miss_the_true_difference(name, size):
    rates = paired_rates(PAIRS[name], size, runs=100)
    assert max(missed for missed, _ in rates.values()) <= 0.1, rates


def test_paired_intervals_hold_a_difference_that_is_as_small_as_the_noise():
    missed, _ = paired_rates(PAIRS["slightly over, calibrated"], 8500, runs=300)["ece"]
    assert missed <= 0.05


def test_paired_intervals_find_a_clear_difference_at_a_strict_level():
    rates = paired_rates(PAIRS["badly over, calibrated"], 3000, runs=20, level=0.996)
    assert [declared for _, declared in rates.values()] == [1, 1]


if __name__ == "__main__":
    size, runs = map(int, sys.argv[1:])
    for name, model in MODELS.items():
        held, width = coverage(model, size, runs)
        shares = " ".join(f"{metric} {share:.1%}" for metric, share in held.items())
        print(f"{name}: true ECE {truth(model)['ece']:.2%}, width {width:.2%}; held: {shares}")
    for name, pair in PAIRS.items():
        rates = paired_rates(pair, size, runs).items()
        shares = "; ".join(f"{m} held {1 - a:.1%}, declared {b:.1%}" for m, (a, b) in rates)
        print(f"{name}: {shares}")
