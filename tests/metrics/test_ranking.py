"""Ranking metrics on any scores and on graded losses, against their plain definitions."""

from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.metrics import roc_auc_score

from seqcal import metrics


def scored(size, decimals):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=size).round(decimals)
    return scores, rng.random(size) < norm.cdf(scores + 0.5), rng


@pytest.mark.parametrize("decimals", [0, 9])
def test_any_real_scores_rank(decimals):
    scores, correct, _ = scored(500, decimals)
    assert metrics.auroc(scores, correct) == pytest.approx(roc_auc_score(correct, scores))
    as_probabilities = metrics.summarize_ranking(norm.cdf(scores), correct)
    assert metrics.summarize_ranking(scores, correct) == as_probabilities


@pytest.mark.parametrize(
    ("scores", "correct", "area"),
    [
        ([96, 30], [1, 0], 1),
        ([1.2, 0.9678, 1.7], [1, 0, 1], 1),
        ([-np.inf, -3, np.inf], [0, 1, 1], 1),
        ([-0.0, 0.0, -1], [1, 0, 0], 0.75),
    ],
)
def test_scores_are_ranked_as_they_are(scores, correct, area):
    assert metrics.auroc(scores, correct) == area


@pytest.mark.parametrize("decimals", [0, 3, 9])
def test_aurc_is_the_mean_risk_with_each_tie_at_its_mean_loss(decimals):
    scores, correct, _ = scored(5000, decimals)
    _, tie, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    losses = np.repeat(np.bincount(tie, ~correct) / sizes, sizes)
    risks = losses.cumsum() / np.arange(1, 5001)
    assert metrics.aurc(scores, correct) == pytest.approx(risks.mean(), abs=1e-12)


def test_graded_areas_are_the_mean_over_the_orders_of_ties():
    scores, loss = np.array([3, 3, 3, 0, -1, -1]), np.array([0.2, 1, 0, 0.6, 0.1, 0.9])
    orders = [list(o) for o in permutations(range(6)) if (scores[list(o)] == scores).all()]
    accepted, sizes = np.mean([loss[order].cumsum() for order in orders], axis=0), np.arange(1, 7)
    aurc, best = np.mean(accepted / sizes), np.mean(np.sort(loss).cumsum() / sizes)
    expected = {"aurc": aurc, "e_aurc": aurc - best, "augrc": np.trapezoid([0, *accepted]) / 36}
    summary = metrics.summarize_ranking(scores, loss=loss)
    assert {name: each.value for name, each in summary.items()} == pytest.approx(expected)
    assert metrics.aurc(scores, loss=loss) == pytest.approx(aurc)
    curve = metrics.risk_coverage(scores, loss=loss)
    np.testing.assert_allclose(curve, [[3, 0, -1], [3 / 6, 4 / 6, 1], [0.4, 0.45, 2.8 / 6]])


@pytest.mark.parametrize("graded", [False, True])
@pytest.mark.parametrize("decimals", [0, 9])
def test_intervals_are_as_wide_as_a_plain_jackknife_finds(decimals, graded):
    scores, correct, rng = scored(600, decimals)
    key, outcome = ("loss", ~correct * rng.random(600)) if graded else ("correct", correct)
    for name, (_, low, high) in metrics.summarize_ranking(scores, **{key: outcome}).items():
        measure = getattr(metrics, name)
        left_out = [
            measure(np.delete(scores, i), **{key: np.delete(outcome, i)}) for i in range(600)
        ]
        assert high - low == pytest.approx(2 * 1.96 * np.sqrt(599) * np.std(left_out), rel=0.04), (
            name
        )


def test_a_perfect_ranking_of_few_errors_is_not_taken_for_certain():
    value, low, _ = metrics.summarize_ranking(np.arange(1000), np.arange(1000) >= 10)["auroc"]
    assert value == 1 and low < 0.9


def test_out_of_distribution_intervals_hold_the_truth_on_pages():
    rng, page = np.random.default_rng(0), np.arange(600) // 20
    held = []
    for _ in range(200):
        inside, outside = 0.8 * rng.normal(size=(2, 600)) + 0.6 * rng.normal(size=(2, 30))[:, page]
        _, low, high = metrics.ood_auroc(inside + 1.5, outside, groups=(page, page + 30))
        held.append(low <= norm.cdf(1.5 / np.sqrt(2)) <= high)
    assert 0.91 <= np.mean(held) <= 0.99


def test_the_band_is_wilsons_interval_of_what_each_threshold_accepts():
    scores, correct, _ = scored(500, 0)
    some, none = metrics.risk_band(scores, correct, thresholds=[1, 99])
    test = binomtest(np.sum(~correct[scores >= 1]), np.sum(scores >= 1))
    assert some == pytest.approx((test.statistic, *test.proportion_ci(method="wilson")))
    assert np.isnan(none).all()
