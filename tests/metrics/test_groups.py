"""What groups do to intervals, apart from their coverage."""

import numpy as np
import pytest
from scipy.special import stdtrit
from scipy.stats import binomtest, sem, t

from seqcal import metrics
from seqcal.metrics.intervals import student_bound

RNG = np.random.default_rng(0)
CONFIDENCE, OTHER = RNG.beta(5, 1, (2, 600)).round(1)
CORRECT = RNG.random(600) < CONFIDENCE**2
PAGE = RNG.integers(30, size=600)


def estimates(rows, groups):
    confidence, other, correct = CONFIDENCE[rows], OTHER[rows], CORRECT[rows]
    table = np.stack([confidence, 1 - confidence], axis=1)
    settings = {"groups": groups, "resamples": 200}
    return {
        "summary": metrics.summarize(confidence, correct, also=metrics.FURTHER_METRICS, **settings),
        "paired": metrics.paired_difference((confidence, correct), (other, correct), **settings),
        "classes": metrics.summarize_classes(table, ~correct, **settings),
        "graded": metrics.summarize_ranking(confidence - 0.7, loss=1 - other, groups=groups),
        "settings": {
            "ece": metrics.ece_estimate(confidence, correct, within=(0.6, 1), p=2, **settings)
        },
        "band": dict(
            enumerate(metrics.risk_band(confidence, correct, thresholds=[0.8], groups=groups))
        ),
    }


def flat(found):
    return {(kind, name): each for kind, part in found.items() for name, each in part.items()}


def test_neither_row_order_nor_the_names_of_groups_change_a_digit():
    order = np.random.default_rng(1).permutation(600)
    expected = estimates(np.arange(600), PAGE)
    assert estimates(order, 29 - PAGE[order]) == expected
    assert estimates(order, [f"page {page}" for page in PAGE[order]]) == expected


def test_copies_of_an_item_add_no_certainty_if_they_are_one_group():
    copies = np.repeat(np.arange(600), 16)
    once, grouped = flat(estimates(np.arange(600), None)), flat(estimates(copies, copies))
    # These are no more than the allowance for unseen outcomes, which counts items.
    del once["paired", "accuracy"], once["classes", "within_top_r_ece"]
    del once["summary", "ece_floor"], once["summary", "mce"]
    widths = [{name: run[name].high - run[name].low for name in once} for run in (once, grouped)]
    assert widths[1] == pytest.approx(widths[0], rel=0.35)


def test_more_groups_than_are_kept_apart_give_the_same_interval():
    correct = np.arange(20_000) % 10 > 0
    items = np.repeat(np.arange(20_000), 4)
    found = metrics.summarize(np.full(len(items), 0.5), correct[items], groups=items)["accuracy"]
    low, high = binomtest(18_000, 20_000).proportion_ci(method="wilson")
    assert found.high - found.low == pytest.approx(high - low, rel=0.04)


def test_equal_groups_give_students_interval_of_their_means():
    means = np.array([0.4, 0.45, 0.5, 0.55, 0.6])
    found = metrics.summarize(means.repeat(50), np.ones(250), groups=np.arange(250) // 50)
    assert found["mean_confidence"][1:] == pytest.approx(t.interval(0.95, 4, 0.5, sem(means)))


def test_one_group_tells_nothing_of_the_population():
    found = metrics.summarize(CONFIDENCE, CORRECT, groups=np.zeros(600))
    assert found["accuracy"].value == CORRECT.mean()
    assert {(low, high) for _, low, high in found.values()} == {(0, 1)}


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 9, 57.5, 4095])
@pytest.mark.parametrize("tail", [0.25, 0.025, 0.002])
def test_students_bound_is_scipys(freedom, tail):
    assert student_bound(freedom, tail) == pytest.approx(-stdtrit(freedom, tail), rel=2e-4)
