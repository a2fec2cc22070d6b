import os
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

from seqcal.errors import InputError
from seqcal.thresholds import certified_threshold
from seqcal.thresholds.boundary import boundary

EVEN = np.linspace(0, 1, 10_001)
RISING = 0.002 + 0.2 * (1 - EVEN) ** 4


def trial(confidence, risk, size, draws):
    """The share of broken promises and the mean coverage, judged on the whole population."""
    random, broken, coverage = np.random.default_rng(0), 0, 0
    for rows in random.integers(len(risk), size=(draws, size)):
        correct = random.random(size) >= risk[rows]
        threshold = certified_threshold(confidence[rows], correct, 0.01, 0.9).threshold
        if threshold is not None:
            broken += risk[confidence >= threshold].mean() > 0.01
            coverage += np.mean(confidence >= threshold)
    return broken / draws, coverage / draws


@pytest.mark.parametrize(
    ("items", "max_error", "level"), [(5000, 0.01, 0.9), (700, 0.01, 0.95), (3000, 0.3, 0.99)]
)
def test_the_worst_case_fails_nearly_as_often_as_allowed_and_no_more(items, max_error, level):
    """Walks item by item, and stops wherever the counts would pass."""
    right, wrong = boundary(items, max_error, level)
    errors = np.arange(items + 1)
    least_right = np.array([right[wrong >= each].min(initial=items + 1) for each in errors])
    alive = np.where(errors == 0, 1.0, 0.0)
    for seen in range(1, items + 1):
        alive = alive * (1 - max_error) + np.roll(alive, 1) * max_error
        alive[seen - errors >= least_right] = 0
    assert 0.7 * (1 - level) < 1 - alive.sum() <= 1 - level + 1e-12


@pytest.mark.parametrize(
    ("confidence", "risk", "size", "least_coverage"),
    [
        pytest.param(EVEN, np.full(len(EVEN), 0.0105), 5000, 0, id="flat"),
        pytest.param(EVEN.round(1), np.full(len(EVEN), 0.0105), 5000, 0, id="flat, tied"),
        pytest.param(EVEN, np.full(len(EVEN), 0.0105), 300, 0, id="flat, small"),
        pytest.param(np.round(EVEN * 5) / 5, RISING, 5000, 0.4, id="rising, tied"),
        pytest.param(EVEN, np.where(EVEN > 0.8, 0, 0.2), 5000, 0.19, id="top fifth"),
        pytest.param(EVEN, np.where(EVEN > 0.99, 0.2, 0.001), 5000, 0.9, id="bad at the top"),
    ],
)
def test_keeps_its_promise(confidence, risk, size, least_coverage):
    broken, coverage = trial(confidence, risk, size, draws=600)
    assert broken <= 0.1 and coverage >= least_coverage


def test_keeps_its_promise_on_real_logits():
    path = Path(os.environ.get("SEQCAL_DATA", ""), "documents/rvl_cdip/dit_first_page.npz")
    if not path.is_file():
        pytest.skip("needs SEQCAL_DATA")
    with np.load(path) as stored:
        logits, labels = stored["logits"].astype(float), stored["labels"]
    confidence = np.exp(logits.max(1)) / np.exp(logits).sum(1)
    broken, coverage = trial(confidence, 1.0 * (logits.argmax(1) != labels), 5000, draws=1000)
    assert broken <= 0.1 and coverage >= 0.4


def test_is_the_lowest_of_all_thresholds_that_pass():
    random, certified = np.random.default_rng(1), 0
    right, wrong = boundary(200, 0.2, 0.8)
    for digits in [1, 2, 9] * 40:
        confidence = random.random(200).round(digits)
        correct = random.random(200) < 0.4 + 0.6 * confidence
        passing = [
            each
            for each in confidence
            for taken in [correct[confidence >= each]]
            if ((taken.sum() >= right) & ((~taken).sum() <= wrong)).any()
        ]
        certificate = certified_threshold(confidence, correct, 0.2, 0.8)
        assert certificate.threshold == min(passing, default=None)
        assert certificate.coverage == np.mean(confidence >= min(passing, default=2))
        certified += bool(passing)
    assert 30 < certified < 120


@pytest.mark.parametrize(("level", "least"), [(0.9, 230), (0.95, 299)])
def test_needs_no_more_error_free_items_than_a_single_test(level, least):
    def certify(count):
        return certified_threshold(np.full(count, 0.955), np.ones(count), level=level)

    assert (certify(least).threshold, certify(least).coverage) == (0.955, 1)
    assert certify(5000).threshold == 0.955
    for count in (1, 50, least - 1):
        assert (certify(count).threshold, certify(count).more_labels) == (None, least - count)


def test_never_splits_a_tie():
    certificate = certified_threshold([0.8] * 4000, [1] * 2000 + [0] * 2000)
    assert (certificate.threshold, certificate.coverage, certificate.error) == (None, 0, None)


def test_the_labels_it_asks_for_are_about_enough():
    def certify(count):
        return certified_threshold(np.full(count, 0.9), np.arange(count) % 200 > 0)

    needed = 1000 + certify(1000).more_labels
    assert certify(int(needed * 1.1)).threshold == 0.9
    assert certify(int(needed * 0.8)).threshold is None
    assert binom.cdf(needed // 200, needed, 0.01) < 0.05


def test_says_when_no_labels_will_do_despite_a_lucky_top():
    certificate = certified_threshold(np.linspace(1, 0, 5000), np.arange(1, 5001) % 20 > 0)
    assert certificate.more_labels is None
    assert "no practical number" in certificate.explanation


@pytest.mark.parametrize(("bad_share", "good_size"), [(0.015, 10), (0.003, 2)])
def test_keeps_its_promise_where_whole_groups_fail(bad_share, good_size):
    """Both populations err on 1.5% of items. In the second, the bad groups are few and large."""
    random, grouped, plain = np.random.default_rng(2), 0, 0
    for _ in range(200):
        bad = random.random(400) < bad_share
        groups = np.repeat(np.arange(400), np.where(bad, 10, good_size))
        confidence = random.random(400)[groups]
        plain += certified_threshold(confidence, ~bad[groups], level=0.9).threshold is not None
        certificate = certified_threshold(confidence, ~bad[groups], level=0.9, groups=groups)
        # With no large group in the sample, the promise covers only the small ones.
        grouped += certificate.threshold is not None and bad.any()
    assert grouped <= 20 and plain > 60


def test_few_groups_ask_for_more_groups():
    certificate = certified_threshold(np.ones(8000), np.ones(8000), groups=np.arange(8000) % 40)
    assert (certificate.independent_items, certificate.more_labels) == (40, (299 - 40) * 200)
    assert "new groups" in certificate.explanation


def test_ignores_row_order_and_group_names():
    random = np.random.default_rng(3)
    confidence, groups = random.random(9000).round(2), random.integers(3000, size=9000)
    correct, order = random.random(9000) < confidence**0.3, random.permutation(9000)
    first = certified_threshold(confidence, correct, 0.1, groups=groups)
    renamed = random.permutation(3000).astype(str)[groups]
    assert first.threshold is not None
    assert first == certified_threshold(
        confidence[order], correct[order], 0.1, groups=renamed[order]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_error": 1}, "max_error is 1"),
        ({"max_error": float("nan")}, "max_error is nan"),
        ({"level": 95}, "level is 95"),
        ({"groups": [1]}, "groups has shape"),
        ({"groups": [1, np.nan]}, r"groups\[1\]"),
    ],
)
def test_refuses_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        certified_threshold([0.5, 0.6], [1, 0], **options)
