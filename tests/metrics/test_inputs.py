"""Row order changes nothing, and bad input is refused by name."""

import re

import numpy as np
import pytest

from seqcal import metrics
from seqcal.errors import InputError

BINNED = "ece ace mce debiased_ece reliability ece_estimate summarize".split()
OF_PROBABILITIES = [*BINNED, "accuracy", "smooth_ece", "brier", "nll"]
OF_SCORES = "auroc aurc e_aurc augrc risk_coverage summarize_ranking".split()
MEASURES = OF_PROBABILITIES + OF_SCORES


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
        assert low <= value == 0 <= high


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


@pytest.mark.parametrize("stray", [96.0, -0.1])
@pytest.mark.parametrize("name", OF_PROBABILITIES)
def test_calibration_needs_probabilities(name, stray):
    with pytest.raises(InputError, match=re.escape(f"confidence[1] is {stray}, not a probability")):
        getattr(metrics, name)([0.5, stray], [1, 0])


TWO = [0.4, 0.5], [1, 0]
TABLE = [[0.4, 0.6], [0.5, 0.5]]
REFUSALS = {
    "did you mean 'equal_mass'": lambda: metrics.ece(*TWO, scheme="mass"),
    "did you mean 'center'": lambda: metrics.ece(*TWO, proxy="centre"),
    "within is (50, 100)": lambda: metrics.ece(*TWO, within=(50, 100)),
    "no confidence lies within": lambda: metrics.ece(*TWO, within=(0.9, 1)),
    "p is 0.5": lambda: metrics.ece(*TWO, p=0.5),
    "did you mean 'smooth_ece'": lambda: metrics.summarize(*TWO, also=["smooth"]),
    "groups has shape (1,)": lambda: metrics.summarize(*TWO, groups=["a"]),
    "groups[1] is None": lambda: metrics.summarize(*TWO, groups=["a", None]),
    "groups[1] is nan": lambda: metrics.summarize(*TWO, groups=["a", np.nan]),
    "groups must be a pair": lambda: metrics.ood_auroc([1, 2], [3], groups=([1], [1, 2])),
    "outside[0] is nan": lambda: metrics.ood_auroc([1], [np.nan]),
    "loss[1] is 2.0": lambda: metrics.aurc([1, 2], loss=[0, 2]),
    "either correct or loss": lambda: metrics.aurc(*TWO, loss=[0, 1]),
    "max_risk is 5": lambda: metrics.risk_coverage(*TWO).working_point(5),
    "distances[1] is 0.5": lambda: metrics.summarize_within_edits([1, 1], [0, 0.5], 1),
    "most is -1": lambda: metrics.summarize_within_edits(*TWO, -1),
    "one row a sample": lambda: metrics.summarize_classes([0.1, 0.9], [0, 1]),
    "probabilities[0, 1] is 3.0": lambda: metrics.summarize_classes([[0, 3]], [0]),
    "probabilities[0] is 0.75, not 1": lambda: metrics.summarize_classes([[0.5, 0.25]], [0]),
    "labels[1] is -100": lambda: metrics.summarize_classes(TABLE, [0, -100]),
    "top is 3": lambda: metrics.summarize_classes(TABLE, [0, 1], top=3),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message):
    with pytest.raises(InputError, match=re.escape(message)):
        REFUSALS[message]()
