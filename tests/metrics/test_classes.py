"""Metrics of whole probability vectors, on a worked example and against plain definitions."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import brier_score_loss, f1_score, log_loss

from seqcal import metrics

EXAMPLE = np.array(
    [
        [0.1, 0, 0.6, 0.3],
        [0.6, 0, 0.1, 0.3],
        [0.2, 0.7, 0, 0.1],
        [0, 0.1, 0.1, 0.8],
        [0, 0.1, 0.8, 0.1],
        [0.9, 0.1, 0, 0],
    ]
)
LABELS = np.array([2, 3, 1, 0, 3, 0])


def values(*arguments, **settings):
    return {
        name: each.value for name, each in metrics.summarize_classes(*arguments, **settings).items()
    }


@pytest.mark.parametrize(
    ("power", "brier", "ece", "ace", "upper_range", "upper_mass"),
    [
        (1, 0.733333, 11 / 30, 11 / 30, 11 / 30, 0.4),
        (0.8, 0.701493, 0.344492, 0.344492, 0.366667, 0.374696),
        (2, 0.868646, 0.399971, 0.434900, 0.433333, 0.470121),
    ],
)
def test_the_tempered_example(power, brier, ece, ace, upper_range, upper_mass):
    table = EXAMPLE**power / (EXAMPLE**power).sum(axis=1, keepdims=True)
    found = values(table, LABELS)
    assert (found["macro_f1"], found["class_brier"]) == pytest.approx((13 / 24, brier), abs=1e-6)
    assert found["class_nll"] == np.inf
    top = table.max(axis=1).round(12), table.argmax(axis=1) == LABELS
    assert metrics.aurc(*top) == pytest.approx(4 / 9)
    assert (metrics.ece(*top, 10), metrics.ace(*top, 10)) == pytest.approx((ece, ace), abs=1e-6)
    to_next_score = metrics.ece(*top, 10, scheme="equal_mass", proxy="upper", closed="left")
    assert to_next_score == pytest.approx(upper_mass, abs=1e-6)
    assert metrics.ece(*top, 10, proxy="upper") == pytest.approx(upper_range, abs=1e-6)


@pytest.mark.parametrize("top", [1, 3])
def test_each_metric_is_its_definition(top):
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(400, 6)) - [0, 0, 0, 0, 0, 9]  # The last class never occurs.
    table, labels = (
        softmax(2 * logits, axis=1),
        (logits[:, :5] + rng.gumbel(size=(400, 5))).argmax(axis=1),
    )
    best, ranked = np.argsort(-table, axis=1)[:, :top], -np.sort(-table, axis=1)[:, :top]
    predicted_as = [best[:, 0] == k for k in range(5)]
    assert values(table, labels, top=top) == pytest.approx(
        {
            "macro_f1": f1_score(labels, best[:, 0], average="macro"),
            "class_brier": brier_score_loss(labels, table, labels=range(6)),
            "class_nll": log_loss(labels, table, labels=range(6)),
            "top_label_ece": sum(
                rows.mean() * metrics.ece(table[rows, k], labels[rows] == k)
                for k, rows in enumerate(predicted_as)
            ),
            "top_r_ece": metrics.ece(ranked[:, -1], best[:, -1] == labels),
            "within_top_r_ece": metrics.ece(ranked.sum(axis=1), (labels == best.T).any(axis=0)),
            "class_wise_ece": np.mean([metrics.ece(table[:, k], labels == k) for k in range(6)]),
        }
    )


def test_a_binary_model_is_judged_on_the_class_that_it_chose():
    assert values([[0.9, 0.1]], [0])["top_label_ece"] == pytest.approx(0.1)


def test_top_label_error_shows_classes_that_err_in_opposite_directions():
    table, labels = [[0.75, 0.25]] * 2 + [[0.25, 0.75]] * 2, [0, 0, 0, 1]
    found = values(table, labels, top=1)
    assert (found["top_r_ece"], found["top_label_ece"]) == pytest.approx((0, 0.25))


def test_the_lower_numbered_of_two_tied_classes_ranks_first():
    assert values([[0.6, 0.2, 0.2]], [1])["top_r_ece"] == pytest.approx(0.8)
    assert values([[0.6, 0.2, 0.2]], [2])["top_r_ece"] == pytest.approx(0.2)
