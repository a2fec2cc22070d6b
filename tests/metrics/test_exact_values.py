"""Small cases whose metrics are known as exact fractions: bin edges, ties, one-sided outcomes."""

from fractions import Fraction

import numpy as np
import pytest

from seqcal import metrics

NAMES = ["accuracy", "ece", "mce", "ace", "auroc", "aurc", "e_aurc", "augrc"]
BINNED = {"ece", "mce", "ace"}
# Confidences, outcomes, bins, and the value of each of NAMES.
CASES = {
    "slides_running_example": (
        [0.6, 0.6, 0.7, 0.8, 0.8, 0.9],
        [1, 0, 1, 0, 0, 1],
        10,
        "1/2 11/30 4/5 11/30 1/2 4/9 91/360 1/4",
    ),
    "no_ties_no_edges": (
        [0.12, 0.33, 0.47, 0.58, 0.66, 0.71, 0.86, 0.93],
        [0, 0, 1, 0, 1, 0, 1, 1],
        4,
        "1/2 37/200 19/60 27/200 13/16 943/3360 47/480 11/64",
    ),
    "on_edges_dyadic": (
        [0.25, 0.3, 0.5, 0.6, 0.75, 0.8],
        [1, 0, 1, 0, 1, 0],
        4,
        "1/2 7/20 4/5 4/15 1/3 113/180 157/360 7/24",
    ),
    "on_edges_decimal": (
        [0.15, 0.2, 0.25, 0.3, 0.35, 0.55, 0.6, 0.65, 0.7, 0.75],
        [1, 0, 0, 1, 0, 0, 1, 0, 1, 0],
        10,
        "2/5 27/100 3/4 1/2 11/24 1791/2800 9523/25200 31/100",
    ),
    "edge_product_rounding": ([0.27, 0.28], [1, 0], 25, "1/2 9/40 9/40 101/200 0 3/4 1/2 3/8"),
    "confidence_one": ([0.95, 1.0], [1, 0], 10, "1/2 19/40 19/40 21/40 0 3/4 1/2 3/8"),
    "confidence_zero": ([0.0, 0.05], [1, 0], 10, "1/2 19/40 19/40 21/40 0 3/4 1/2 3/8"),
    "only_zero_and_one": (
        [1.0, 1.0, 1.0, 1.0, 0.0],
        [0, 0, 1, 1, 1],
        2,
        "3/5 3/5 1 1/5 1/3 12/25 7/20 6/25",
    ),
    "all_correct": ([0.55, 0.72, 0.91, 1.0], [1, 1, 1, 1], 5, "1 41/200 9/20 41/200 nan 0 0 0"),
    "all_wrong": ([0.0, 0.35, 0.72, 0.91], [0, 0, 0, 0], 5, "0 99/200 91/100 99/200 nan 1 0 1/2"),
    "all_tied_correct_first": ([0.5, 0.5, 0.5, 0.5], [1, 1, 0, 0], 2, "1/2 0 0 0 1/2 1/2 7/24 1/4"),
    "all_tied_wrong_first": ([0.5, 0.5, 0.5, 0.5], [0, 0, 1, 1], 2, "1/2 0 0 0 1/2 1/2 7/24 1/4"),
    "saturated_top_tie": (
        [1.0, 1.0, 1.0, 1.0, 0.9, 0.7, 0.3, 0.3],
        [1, 1, 1, 0, 1, 0, 1, 0],
        4,
        "5/8 1/4 7/10 1/4 2/3 1903/6720 151/840 19/128",
    ),
    "perfect_ranking": (
        [0.95, 0.85, 0.65, 0.35, 0.15],
        [1, 1, 1, 0, 0],
        5,
        "3/5 21/100 7/20 21/100 1 13/100 0 2/25",
    ),
    "inverted_ranking": (
        [0.95, 0.85, 0.65, 0.35, 0.15],
        [0, 0, 1, 1, 1],
        5,
        "3/5 73/100 9/10 73/100 0 107/150 7/12 8/25",
    ),
    "single_item": ([0.7], [1], 15, "1 3/10 3/10 3/10 nan 0 0 0"),
}


def exact(values):
    numbers = [np.nan if value == "nan" else float(Fraction(value)) for value in values.split()]
    return dict(zip(NAMES, numbers, strict=True))


@pytest.mark.parametrize("case", CASES)
def test_each_metric_has_its_exact_value(case):
    confidence, correct, bins, values = CASES[case]
    found = {
        name: getattr(metrics, name)(confidence, correct, *([bins] if name in BINNED else []))
        for name in NAMES
    }
    assert found == pytest.approx(exact(values), abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("case", CASES)
def test_the_summary_has_the_same_values_each_inside_its_interval(case):
    confidence, correct, bins, values = CASES[case]
    summary = metrics.summarize(confidence, correct, bins=bins, resamples=100)
    for name in ("accuracy", "ece", "mce", "ace", "aurc", "e_aurc"):
        assert summary[name].value == pytest.approx(exact(values)[name], abs=1e-12)
    assert all(0 <= low <= value <= high <= 1 for value, low, high in summary.values())


def test_reliability_puts_an_edge_in_the_bin_below_and_leaves_empty_bins_undefined():
    diagram = metrics.reliability([0, 0.25, 0.75, 0.8, 1], [0, 1, 1, 0, 1], bins=4)
    assert diagram.lower.tolist() == [0, 0.25, 0.5, 0.75]
    assert diagram.upper.tolist() == [0.25, 0.5, 0.75, 1]
    assert diagram.count.tolist() == [2, 0, 1, 2]
    np.testing.assert_allclose(diagram.confidence, [0.125, np.nan, 0.75, 0.9])
    np.testing.assert_allclose(diagram.accuracy, [0.5, np.nan, 1, 0.5])


def test_a_paired_difference_is_the_first_minus_the_second():
    first, second = ([0.9, 0.9, 0.9, 0.9], [1, 1, 0, 0]), ([0.7, 0.7, 0.7, 0.7], [1, 1, 1, 0])
    difference = metrics.paired_difference(first, second)
    assert difference["accuracy"].value == -0.25
    assert difference["ece"].value == pytest.approx(0.4 - 0.05)


def test_float32_confidences_are_summed_in_float64():
    confidence = np.full(1_000_000, 0.9, dtype=np.float32)
    gap = metrics.ece(confidence, np.ones(len(confidence)))
    assert gap == pytest.approx(1 - float(confidence[0]), abs=1e-12)
