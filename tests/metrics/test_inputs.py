"""Row order changes nothing, and bad input is refused by name."""

import re

import numpy as np
import pytest

from seqcal import metrics
from seqcal.errors import InputError

MEASURES = [
    "accuracy",
    "ece",
    "ace",
    "mce",
    "auroc",
    "aurc",
    "e_aurc",
    "augrc",
    "reliability",
    "summarize",
]


def model(seed, decimals):
    rng = np.random.default_rng(seed)
    confidence = rng.beta(5, 0.6, 500).round(decimals)
    return confidence, rng.random(500) < confidence**2


@pytest.mark.parametrize("decimals", [1, 12], ids=["heavy ties", "no ties"])
@pytest.mark.parametrize("name", MEASURES)
def test_row_order_changes_no_digit(name, decimals):
    confidence, correct = model(0, decimals)
    measure = getattr(metrics, name)
    for order in (np.argsort(correct), np.argsort(~correct), np.arange(500)[::-1]):
        np.testing.assert_equal(
            measure(confidence[order], correct[order]), measure(confidence, correct)
        )


def test_row_order_changes_no_digit_of_a_paired_difference():
    pair = model(0, 1), model(1, 1)
    order = np.random.default_rng(2).permutation(500)
    shuffled = [(confidence[order], correct[order]) for confidence, correct in pair]
    assert metrics.paired_difference(*shuffled) == metrics.paired_difference(*pair)


def test_a_model_does_not_differ_from_itself():
    for value, low, high in metrics.paired_difference(model(0, 12), model(0, 12)).values():
        assert low < value == 0 < high


def test_the_callers_arrays_are_left_as_they_were():
    samples = model(0, 12)
    metrics.summarize(*samples)
    np.testing.assert_equal(samples, model(0, 12))


def test_negative_zero_is_the_lowest_confidence():
    assert metrics.auroc([-0.0, 0.5], [0, 1]) == 1


@pytest.mark.parametrize(
    ("confidence", "correct", "message"),
    [
        ([], [], "no samples"),
        ([0.5, 0.5], [1], "confidence has 2 values and correct has 1"),
        ([0.5, np.nan], [1, 0], "confidence[1] is nan"),
        ([0.5, None], [1, 0], "confidence[1] is nan"),
        ([96, 30], [1, 0], "confidence[0] is 96.0, not a probability"),
        ([0.5, -0.1], [1, 0], "confidence[1] is -0.1"),
        ([0.5, 0.5], [1, 2], "correct[1] is 2, not 0 or 1"),
        ([0.5, 0.5], [1, np.nan], "correct[1] is nan"),
        ([0.5], ["cat"], "correct must hold numbers"),
        ([[0.2, 0.8]], [1], "confidence has shape (1, 2)"),
    ],
)
def test_every_metric_refuses_bad_samples(confidence, correct, message):
    for name in MEASURES:
        with pytest.raises(InputError, match=re.escape(message)):
            getattr(metrics, name)(confidence, correct)


@pytest.mark.parametrize(
    ("name", "value"), [("bins", 0), ("bins", 2.5), ("resamples", 0), ("level", 95)]
)
def test_bad_settings_are_refused(name, value):
    samples = [0.5], [1]
    with pytest.raises(InputError, match=f"{name} is {value}"):
        metrics.summarize(*samples, **{name: value})
    with pytest.raises(InputError, match=f"{name} is {value}"):
        metrics.paired_difference(samples, samples, **{name: value})


def test_a_paired_difference_needs_the_same_samples():
    with pytest.raises(InputError, match="these have 1 and 2"):
        metrics.paired_difference(([0.5], [1]), ([0.5, 0.5], [1, 0]))
