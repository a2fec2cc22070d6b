"""Small cases whose metrics are known as exact fractions: bin edges, ties, one-sided outcomes."""

import json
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
# For each case, the values of `variants`, in its order.
VARIANTS = {
    "slides_running_example": (
        "19/60 11/30 7/30 1/3 7/20 11/30 77/180 83/180 17/36 3/8 23/120 9/10 1/6 9/10 1/6"
    ),
    "no_ties_no_edges": (
        "1731/10000 37/200 21437/480000 3/16 3/16 3/16 "
        "943/3360 943/3360 943/3360 419/1680 307/1680 43/50 1/4 33/50 1/2"
    ),
    "on_edges_dyadic": (
        "131/400 11/60 1027/4800 3/8 3/8 3/8 113/180 113/180 113/180 241/360 23/120 nan 0 nan 0"
    ),
    "on_edges_decimal": (
        "119/400 29/100 107/1000 13/50 27/100 7/25 "
        "1791/2800 1791/2800 1791/2800 1847/2800 1649/6300 nan 0 nan 0"
    ),
    "edge_product_rounding": (
        "6113/20000 101/200 81/1600 13/50 6/25 11/50 3/4 3/4 3/4 7/8 1/4 nan 0 nan 0"
    ),
    "confidence_one": "401/800 19/40 361/1600 2/5 9/20 1/2 3/4 3/4 3/4 7/8 1/4 nan 0 nan 0",
    "confidence_zero": "401/800 19/40 361/1600 1/2 9/20 2/5 3/4 3/4 3/4 7/8 1/4 nan 0 nan 0",
    "only_zero_and_one": "3/5 3/5 2/5 1/5 7/20 1/2 37/150 107/150 12/25 49/100 13/100 nan 0 nan 0",
    "all_correct": "289/4000 41/200 5699/80000 7/20 1/4 3/20 0 0 0 0 0 11/20 1 11/20 1",
    "all_wrong": "1469/4000 99/200 1469/4000 2/5 1/2 3/5 1 1 1 1 1 nan 0 nan 0",
    "all_tied_correct_first": "1/4 0 0 1/2 1/4 0 5/24 19/24 1/2 1/2 5/24 nan 0 nan 0",
    "all_tied_wrong_first": "1/4 0 0 1/2 1/4 0 5/24 19/24 1/2 1/2 5/24 nan 0 nan 0",
    "saturated_top_tie": (
        "13/50 1/4 183/2000 5/32 5/32 7/32 "
        "1213/6720 2873/6720 137/480 11/40 139/1344 nan 0 9/10 5/8"
    ),
    "perfect_ranking": (
        "117/2000 21/100 23/400 1/5 9/50 4/25 13/100 13/100 13/100 9/100 13/100 13/20 3/5 7/20 4/5"
    ),
    "inverted_ranking": (
        "1157/2000 73/100 231/400 19/25 37/50 18/25 "
        "107/150 107/150 107/150 58/75 13/100 nan 0 nan 0"
    ),
    "single_item": "9/100 3/10 9/100 1/3 3/10 4/15 0 0 0 0 0 7/10 1 7/10 1",
}


def exact(values, names=NAMES):
    numbers = [np.nan if value == "nan" else float(Fraction(value)) for value in values.split()]
    return dict(zip(names, numbers, strict=True))


def variants(confidence, correct, bins):
    samples = np.array(confidence), np.array(correct)
    curve = metrics.risk_coverage(*samples)
    strict, lax = curve.working_point(0.01), curve.working_point(0.25)
    nudge = 1e-6 * (np.arange(len(correct)) + 100 * samples[1])
    return {
        "brier": metrics.brier(*samples),
        "left closed": metrics.ece(*samples, bins, closed="left"),
        "squared": metrics.ece(*samples, bins, p=2) ** 2,
        **{
            proxy: metrics.ece(*samples, bins, proxy=proxy)
            for proxy in ("lower", "center", "upper")
        },
        "best tie order": metrics.aurc(confidence + nudge, correct),
        "worst tie order": metrics.aurc(confidence - nudge, correct),
        "steps": curve.risk @ np.diff(curve.coverage, prepend=0),
        "trapezoids": np.trapezoid([curve.risk[0], *curve.risk], [0, *curve.coverage]),
        "oracle": metrics.aurc(*samples) - metrics.e_aurc(*samples),
        "threshold at 1%": np.nan if strict.threshold is None else strict.threshold,
        "coverage at 1%": strict.coverage,
        "threshold at 25%": np.nan if lax.threshold is None else lax.threshold,
        "coverage at 25%": lax.coverage,
    }


@pytest.mark.parametrize("case", CASES)
def test_each_setting_and_the_curve_have_their_exact_values(case):
    found = variants(*CASES[case][:3])
    assert found == pytest.approx(exact(VARIANTS[case], found), abs=1e-12, nan_ok=True)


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
    found = {name: summary[name].value for name in NAMES}
    assert found == pytest.approx(exact(values), abs=1e-12, nan_ok=True)
    if len(set(correct)) == 1:
        assert summary.pop("auroc").as_json() == {"value": None, "low": None, "high": None}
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


def test_the_operating_range_is_cut_at_its_written_decimals_and_leaves_out_the_rest():
    samples = [0.1, 0.7, 0.8, 0.85, 0.9, 0.95], [1, 1, 1, 0, 1, 0]
    assert metrics.ece(*samples, 2, within=(0.7, 0.9)) == pytest.approx((0.5 + 0.75) / 4)
    assert metrics.ece(*samples, 2, within=(0.7, 0.9), closed="left") == pytest.approx(
        (0.3 + 0.55) / 4
    )


@pytest.mark.parametrize(
    ("confidence", "correct", "bins", "gap"),
    [([0.992, 0.998], [0, 1], 100, 0.495), ([0.1, 0.2], [0, 1], 2, 0.35)],
    ids=["no score is skipped", "low scores are not folded"],
)
def test_every_score_counts_as_it_is(confidence, correct, bins, gap):
    assert metrics.ece(confidence, correct, bins) == pytest.approx(gap)


def test_a_large_p_nears_the_largest_gap():
    assert metrics.ece([0.001, 0.998], [0, 1], p=5000) == pytest.approx(0.002, rel=1e-3)


def test_the_debiased_error_is_the_mean_product_of_two_different_residuals():
    confidence, correct = [0.9] * 5 + [0.2], [1, 1, 0, 0, 0, 1]
    products = 2 * 0.1 * 0.1 + 6 * 0.9 * 0.9 - 12 * 0.1 * 0.9
    assert metrics.debiased_ece(confidence, correct) ** 2 == pytest.approx(5 / 6 * products / 20)
    assert metrics.debiased_ece([0.6, 0.6], [1, 0]) == 0


def test_a_sure_mistake_makes_nll_infinite_and_json_keeps_that():
    assert metrics.nll([1, 0.5, 0.2], [1, 0, 1]) == pytest.approx(np.log(10) / 3)
    assert metrics.nll([1, 0.5], [0, 1]) == np.inf
    estimate = metrics.summarize([1, 0.5], [0, 1], also=["nll"])["nll"]
    assert float(json.loads(json.dumps(estimate.as_json(), allow_nan=False))["value"]) == np.inf


@pytest.mark.parametrize(
    ("most", "accuracy", "gap"), [(0, 0.25, 0.55), (1, 0.75, 0.05), (3, 1, 0.2)]
)
def test_answers_within_an_edit_distance_count_as_right(most, accuracy, gap):
    summary = metrics.summarize_within_edits([0.8] * 4, [0, 1, 1, 3], most)
    assert (summary["accuracy"].value, summary["ece"].value) == pytest.approx((accuracy, gap))
