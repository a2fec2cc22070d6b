"""Combining pages, against values worked by hand."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import softmax

from seqcal.documents.page_comparison import compare_pages
from seqcal.documents.pages import STRATEGIES, Pages
from seqcal.errors import InputError

DOCUMENTS = [
    [[0.5, 0.4, 0.1], [0.1, 0.9, 0.0], [0.4, 0.3, 0.3]],
    [[0.2, 0.1, 0.7]],
    [[0.6, 0.4, 0.0], [0.1, 0.1, 0.8]],
]


def pages_of(documents):
    return Pages(documents, scale="probability")


@pytest.mark.parametrize(
    ("strategy", "classes", "confidence"),
    [
        ("first", [0, 2, 0], [0.5, 0.7, 0.6]),
        ("second", [1, 2, 2], [0.9, 0.7, 0.8]),
        ("last", [0, 2, 2], [0.4, 0.7, 0.8]),
        ("max_confidence", [1, 2, 2], [0.9, 0.7, 0.8]),
        ("soft_voting", [1, 2, 2], [1.6 / 3, 0.7, 0.4]),
        ("hard_voting", [0, 2, 2], [(2 + 1 / 3) / 4, 1.7 / 2, 1.4 / 3]),
    ],
)
def test_each_strategy_on_documents_of_unequal_length(strategy, classes, confidence):
    padded = np.full((3, 3, 3), np.nan)
    for row, document in zip(padded, DOCUMENTS, strict=True):
        row[: len(document)] = document
    others = (
        Pages(each, [3, 1, 2], scale="probability") for each in (padded, np.vstack(DOCUMENTS))
    )
    for pages in (pages_of(DOCUMENTS), *others):
        assert pages.combined(strategy).predicted.tolist() == classes
        assert pages.combined(strategy).score() == pytest.approx(confidence)


@pytest.mark.parametrize(
    ("strategy", "document", "winner"),
    [
        ("max_confidence", [[0.75, 0.25, 0], [0.25, 0.75, 0], [0.25, 0.5, 0.25]], 1),
        ("max_confidence", [[0.5, 0.375, 0.125, 0], [0, 0.375, 0.125, 0.5]], 0),
        ("max_confidence", [[0.75, 0.25, 0], [0.75, 0, 0.25]], 0),
        ("hard_voting", [[0.5, 0.25, 0.25], [0.125, 0.75, 0.125]], 1),
        ("hard_voting", [[0.75, 0.25], [0.25, 0.75]], 0),
        ("soft_voting", [[0.7, 0.2, 0.1], [0.1, 0.7, 0.2], [0.2, 0.1, 0.7]], None),
    ],
)
def test_ties_do_not_depend_on_the_order_of_pages(strategy, document, winner):
    combined = pages_of([list(each) for each in permutations(document)]).combined(strategy)
    assert len(np.unique(combined.probabilities(), axis=0)) == 1
    assert winner in (None, combined.predicted[0])


def test_best_cases_are_bounds_and_give_no_confidence():
    pages = pages_of([*DOCUMENTS, [[0.9, 0.1, 0]] * 2 + [[0, 0.2, 0.8], [0.9, 0.1, 0]]])
    assert {name: each.tolist() for name, each in pages.best_cases([1, 0, 0, 2]).items()} == {
        "first+second": [True, False, True, False],
        "first+last": [False, False, True, False],
        "second+last": [True, False, False, False],
        "first+second+last": [True, False, True, False],
        "any_page": [True, False, True, True],
    }
    for name in ("first+last", "any_page"):
        with pytest.raises(InputError, match="upper bound"):
            pages.combined(name)


def loud_second_pages(count):
    """The first page is calibrated. The second knows less, and is 5 times too sure of it."""
    random = np.random.default_rng(0)
    labels, signal = random.integers(4, size=count), np.array([2.0, 1.0])[:, None]
    seen = signal * np.eye(4)[labels, None] + random.normal(size=(count, 2, 4))
    return seen * signal * [[1], [5]], labels


def test_calibrating_first_stops_a_loud_page_from_winning():
    logits, labels = loud_second_pages(3000)
    result = compare_pages(Pages(logits), labels)
    assert result.temperatures == pytest.approx([1, 5], rel=0.1)
    ideal = softmax(logits / [[1], [5]], axis=2).max(axis=1).argmax(axis=1) == labels
    surest = result.calibrated["max_confidence"]
    assert surest.before["accuracy"].value == pytest.approx(ideal.mean(), abs=0.005)
    assert surest.change["accuracy"].low > 0.05
    assert surest.after["accuracy"] == result.strategies["max_confidence"]["accuracy"]
    assert result.calibrated["second"].changed_answers == 0
    assert result.calibrated["second"].before["ece"].value < 0.04


def test_temperatures_never_see_the_documents_that_they_score():
    # One group is always right and the other at chance, so each misleads about the other.
    groups, logits = np.repeat([0, 1], 60), np.tile([[2.0, 0.0]], (120, 1, 1))
    result = compare_pages(Pages(logits), groups * (np.arange(120) % 2), groups=groups)
    for each in result.calibrated["first"][:3]:
        assert each["brier"].value == pytest.approx((0.25 + 0.5) / 2, abs=0.01)


def test_the_order_of_documents_changes_nothing():
    logits, labels = loud_second_pages(100)
    order = np.random.default_rng(0).permutation(100)
    one, other = (compare_pages(Pages(logits[rows]), labels[rows]) for rows in (slice(None), order))
    assert one == other


def test_few_documents_are_compared_without_calibration():
    result = compare_pages(pages_of(DOCUMENTS), [1, 2, 0])
    assert list(result.strategies) == list(STRATEGIES)
    assert (result.calibrated, result.temperatures) == ({}, [])


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="document 1 has no pages"):
        Pages(np.zeros((2, 2, 3)), [2, 0])
    with pytest.raises(InputError, match="did you mean 'soft_voting'"):
        pages_of(DOCUMENTS).combined("soft")
    with pytest.raises(InputError, match="labels has shape"):
        compare_pages(pages_of(DOCUMENTS), [0, 1])
