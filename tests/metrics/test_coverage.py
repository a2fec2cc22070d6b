"""How often the intervals hold the truth, on models whose truth is known.

As a script it prints the tables of docs/metrics.md:
    test_coverage.py SIZE RUNS [PAGES [UNEVENNESS [DECLARED]]]
"""

import sys
from ast import literal_eval
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import brentq
from scipy.special import ndtr, softmax, xlogy
from scipy.stats import beta

from seqcal.metrics import FURTHER_METRICS, paired_difference, summarize, summarize_classes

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
    "rarely wrong": Model(20, 0.1, 2),
}


@cache
def population(model):
    confidence = np.minimum(beta.ppf(GRID, model.a, model.b), 1 - 1e-12)
    return confidence, confidence**model.power


@cache
def truth(model):
    confidence, chance = population(model)
    gap = chance - confidence
    number = np.ceil(confidence * BINS).astype(int)
    gaps, sizes = np.bincount(number, gap), np.bincount(number)
    risk = np.mean(np.cumsum(1 - chance[::-1]) / np.arange(1, len(GRID) + 1))
    right = chance.mean()
    wrong_below = np.cumsum(1 - chance) - (1 - chance) / 2
    fine = np.histogram(confidence, 1000, (0, 1), weights=gap / len(GRID))[0]

    def smoothed(width):
        return np.abs(gaussian_filter1d(fine, 1000 * width, mode="reflect")).sum()

    return {
        "accuracy": right,
        "mean_confidence": confidence.mean(),
        "ece": np.abs(gaps).sum() / len(GRID),
        "ace": np.abs(gap.reshape(BINS, -1).mean(axis=1)).mean(),
        "mce": np.abs(gaps / np.maximum(sizes, 1)).max(),
        "aurc": risk,
        "e_aurc": risk - (1 - right + right * np.log(right)),
        "augrc": np.mean((1 - chance) * GRID),
        "auroc": np.mean(chance * wrong_below) / len(GRID) / (right * (1 - right)),
        "brier": np.mean(gap**2 + chance * (1 - chance)),
        "nll": -np.mean(xlogy(chance, confidence) + xlogy(1 - chance, 1 - confidence)),
        "debiased_ece": np.sqrt((gaps**2 / np.maximum(sizes, 1)).sum() / len(GRID)),
        "smooth_ece": brentq(lambda w: smoothed(w) - w, 1e-3, 0.5) if gap.any() else 0,
    }


class Pages(NamedTuple):
    """Pages share a part of their items' difficulty and luck, which leaves the truth as it was."""

    number: int
    unevenness: float = 0  # The standard deviation of a page's log size.
    declared: bool = True


def chances(rng, size, pages):
    """Two sets of population rows and of luck, and the pages to declare."""
    latent, page = rng.standard_normal((4, size)), None
    if pages:
        shares = softmax(pages.unevenness * rng.standard_normal(pages.number))
        page = rng.choice(pages.number, size, p=shares)
        latent = (
            np.sqrt(0.8) * latent + np.sqrt(0.2) * rng.standard_normal((4, pages.number))[:, page]
        )
    rows, luck = np.split(ndtr(latent), 2)
    return (rows * len(GRID)).astype(int), luck, page if pages and pages.declared else None


def draw(model, rows, luck):
    confidence, chance = population(model)
    return confidence[rows], luck < chance[rows]


def summaries(model, size, runs, pages=None, **settings):
    rng = np.random.default_rng(size)
    for run in range(runs):
        rows, luck, groups = chances(rng, size, pages)
        yield summarize(*draw(model, rows[0], luck[0]), groups=groups, seed=run, **settings)


def shares_held(found, true):
    """By metric, the share of the defined intervals that hold the truth."""
    return {
        name: np.mean(
            [e.low <= true[name] <= e.high for run in found if (e := run[name]).value >= 0]
        )
        for name in true.keys() & found[0].keys()
    }


def coverage(model, size, runs, pages=None, **settings):
    """Each metric's share of intervals that hold the truth, and ECE's mean width."""
    found = list(summaries(model, size, runs, pages, **settings))
    width = np.mean([each["ece"].high - each["ece"].low for each in found])
    return shares_held(found, truth(model)), width


@cache
def classifier(sharpness):
    """Five classes: the stated probabilities, the true ones, and each metric's true value."""
    logits = 2.5 * np.random.default_rng(0).standard_normal((len(GRID), 5))
    logits = logits[np.argsort(softmax(logits, axis=1).max(axis=1))]
    stated, true = softmax(sharpness * logits, axis=1), softmax(logits, axis=1)
    order = np.argsort(-stated, axis=1)
    stated_by_rank, true_by_rank = (np.take_along_axis(p, order, 1) for p in (stated, true))
    chosen = np.eye(5)[order[:, 0]]

    def gap(promised, chance):
        return np.abs(
            np.histogram(promised, BINS, (0, 1 + 1e-9), weights=chance - promised)[0]
        ).sum() / len(GRID)

    return (
        stated,
        true,
        {
            "macro_f1": np.mean(2 * (chosen * true).sum(axis=0) / (chosen + true).sum(axis=0)),
            "class_brier": (stated**2 - 2 * stated * true + true).sum(axis=1).mean(),
            "class_nll": -xlogy(true, stated).sum(axis=1).mean(),
            "top_label_ece": sum(map(gap, (stated * chosen).T, (true * chosen).T)),
            "top_r_ece": gap(stated_by_rank[:, 1], true_by_rank[:, 1]),
            "within_top_r_ece": gap(
                stated_by_rank[:, :2].sum(axis=1), true_by_rank[:, :2].sum(axis=1)
            ),
            "class_wise_ece": np.mean(list(map(gap, stated.T, true.T))),
        },
    )


def class_summaries(sharpness, size, runs, pages=None, **settings):
    stated, true, _ = classifier(sharpness)
    rng = np.random.default_rng(size)
    for run in range(runs):
        (rows, _), (luck, _), groups = chances(rng, size, pages)
        order = np.argsort(-true[rows], axis=1)
        place = (luck > np.take_along_axis(true[rows], order, 1).cumsum(axis=1)[:, :-1].T).sum(
            axis=0
        )
        labels = order[np.arange(size), place]
        yield summarize_classes(stated[rows], labels, groups=groups, seed=run, **settings)


PAIRS = {
    "both calibrated, alike": (MODELS["calibrated"], MODELS["calibrated"]),
    "both calibrated, unlike": (Model(1, 1, 1), Model(20, 0.3, 1)),
    "both badly over": (MODELS["badly over"], MODELS["badly over"]),
    "badly over, calibrated": (MODELS["badly over"], MODELS["calibrated"]),
    "slightly over, calibrated": (MODELS["slightly over"], MODELS["calibrated"]),
}


def paired_rates(pair, size, runs, pages=None, **settings):
    """By metric, the shares of intervals that miss the true difference, and that leave out 0."""
    rng = np.random.default_rng(size)
    differences = []
    for run in range(runs):
        rows, luck, groups = chances(rng, size, pages)
        # Real models agree on many samples.
        shared = rng.random(size) < 0.6
        rows[1, shared], luck[1, shared] = rows[0, shared], luck[0, shared]
        models = map(draw, pair, rows, luck)
        differences.append(paired_difference(*models, groups=groups, seed=run, **settings))

    def outside(name, point):
        return np.mean([not each[name].low <= point <= each[name].high for each in differences])

    return {
        name: (outside(name, truth(pair[0])[name] - truth(pair[1])[name]), outside(name, 0))
        for name in differences[0]
    }


@pytest.mark.parametrize("size", [300, 8500])
@pytest.mark.parametrize("name", MODELS)
def test_intervals_hold_the_truth(name, size):
    held, _ = coverage(MODELS[name], size, runs=100, resamples=200)
    assert min(held.values()) >= 0.88, held


def test_a_calibrated_model_has_0_in_its_ece_interval_and_seldom_passes_its_floor():
    runs = list(summaries(MODELS["calibrated"], 2000, 200, resamples=400))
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
    rates = paired_rates(PAIRS[name], size, runs=200, resamples=200)
    assert max(missed for missed, _ in rates.values()) <= 0.11, rates


def test_paired_intervals_hold_a_difference_that_is_as_small_as_the_noise():
    missed, _ = paired_rates(PAIRS["slightly over, calibrated"], 8500, runs=150)["ece"]
    assert missed <= 0.05


def test_paired_intervals_find_a_clear_difference_at_a_strict_level():
    rates = paired_rates(PAIRS["badly over, calibrated"], 3000, runs=20, level=0.996)
    assert [rates[name][1] for name in ("accuracy", "ece")] == [1, 1]


def test_the_further_metrics_hold_the_truth():
    held, _ = coverage(MODELS["badly over"], 2000, 50, also=FURTHER_METRICS, resamples=100)
    assert min(held[name] for name in FURTHER_METRICS) >= 0.88, held


@pytest.mark.parametrize("name", ["calibrated", "badly over"])
def test_intervals_hold_the_truth_on_pages(name):
    held, _ = coverage(MODELS[name], 4000, 80, Pages(40), resamples=200)
    assert min(held.values()) >= 0.87, held


def test_intervals_miss_where_the_pages_go_undeclared():
    held, _ = coverage(MODELS["badly over"], 4000, 40, Pages(40, declared=False), resamples=100)
    assert max(held[name] for name in ("accuracy", "ece", "brier", "aurc")) <= 0.75, held


@pytest.mark.parametrize(("declared", "least", "most"), [(True, 0, 0.1), (False, 0.15, 1)])
def test_the_floor_allows_for_pages(declared, least, most):
    runs = summaries(MODELS["calibrated"], 8000, 50, Pages(30, declared=declared), resamples=200)
    assert least <= np.mean([run["ece"].value > run["ece_floor"].value for run in runs]) <= most


def test_paired_intervals_hold_the_truth_on_pages():
    rates = paired_rates(PAIRS["both badly over"], 4000, 80, Pages(20), resamples=200)
    assert max(missed for missed, _ in rates.values()) <= 0.12, rates


@pytest.mark.parametrize("pages", [None, Pages(40)], ids=["independent", "on pages"])
@pytest.mark.parametrize("sharpness", [1, 2])
def test_class_intervals_hold_the_truth_and_show_a_clear_fault(sharpness, pages):
    found = list(class_summaries(sharpness, 3000, 40, pages, resamples=100))
    held = shares_held(found, classifier(sharpness)[2])
    assert min(held.values()) >= 0.85, held
    for name in ("top_label_ece", "class_wise_ece"):
        assert np.mean([run[name].low > 0 for run in found]) == pytest.approx(
            sharpness - 1, abs=0.1
        )


def print_shares(title, shares):
    print(f"{title}:", *(f"{name} {100 * shares[name]:.1f}" for name in sorted(shares)), flush=True)


if __name__ == "__main__":
    size, runs = map(int, sys.argv[1:3])
    pages = Pages(*map(literal_eval, sys.argv[3:])) if sys.argv[3:] else None
    for name in MODELS:
        found = list(
            summaries(MODELS[name], size, runs, pages, also=FURTHER_METRICS, resamples=200)
        )
        width = np.mean([run["ece"].high - run["ece"].low for run in found])
        over = np.mean([run["ece"].value > run["ece_floor"].value for run in found])
        print_shares(
            name, shares_held(found, truth(MODELS[name])) | {"~width": width, "~over floor": over}
        )
    for name, pair in PAIRS.items():
        rates = paired_rates(pair, size, runs, pages, resamples=200)
        held = {metric: 1 - missed for metric, (missed, _) in rates.items()}
        print_shares(name, held | {"~ece leaves out 0": rates["ece"][1]})
    for sharpness in (1, 2):
        found = list(class_summaries(sharpness, size, runs, pages, resamples=200))
        print_shares(f"logits times {sharpness}", shares_held(found, classifier(sharpness)[2]))
