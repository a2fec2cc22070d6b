"""The canonical calibration error against known values.

Run as a script, it prints the measured coverage: test_canonical.py RUNS
"""

import sys
from functools import cache

import numpy as np
import pytest
from scipy.special import softmax

from seqcal.errors import InputError
from seqcal.metrics import canonical_error, ece, summarize_classes
from seqcal.metrics.canonical import LEAST_ITEMS

# The chances of the labels, given the model's logits.
TRUTHS = {
    "calibrated": lambda logits: softmax(logits, axis=1),
    "overconfident": lambda logits: softmax(logits / 2, axis=1),
    "shifted": lambda logits: softmax(logits + np.eye(logits.shape[1])[0], axis=1),
    "wavy": lambda logits: softmax(logits + np.sin(2 * logits), axis=1),
}


def draw(truth, classes, items, seed, copies=1):
    """With `copies`, that many items nearly share their logits, and do share their luck."""
    random = np.random.default_rng(seed)
    groups = np.arange(items) // copies
    shared, own = random.normal(size=(2, items, classes))
    logits = 2 * (0.99 * shared[groups] + np.sqrt(1 - 0.99**2) * own)
    logits -= logits.mean(axis=1, keepdims=True)  # so that the probabilities determine them
    chances = TRUTHS[truth](logits)
    labels = (chances.cumsum(axis=1)[:, :-1] < random.random(items)[groups, None]).sum(axis=1)
    return softmax(logits, axis=1), labels, groups, chances


@cache
def true_error(truth, classes):
    probabilities, _, _, chances = draw(truth, classes, 200_000, seed=10**6)
    return np.sqrt(np.square(chances - probabilities).sum(axis=1).mean())


def simulate(truth, classes, items, runs, copies=1):
    found = []
    for seed in range(runs):
        probabilities, labels, groups, _ = draw(truth, classes, items, seed, copies)
        found.append(canonical_error(probabilities, labels, groups=groups if copies > 1 else None))
    (value, low, high), known = np.transpose(found), true_error(truth, classes)
    return np.mean((low <= known) & (known <= high)), value.mean(), low.mean(), high.mean()


@pytest.mark.parametrize("truth", TRUTHS)
def test_the_interval_holds_the_known_error(truth):
    coverage, _, low, high = simulate(truth, 3, 2000, runs=40)
    assert coverage >= 0.9
    assert high - low < 0.3


@pytest.mark.parametrize("truth", ["overconfident", "shifted", "wavy"])
def test_the_value_nears_the_known_error(truth):
    value, low, _ = canonical_error(*draw(truth, 3, 50_000, seed=0)[:2])
    assert value == pytest.approx(true_error(truth, 3), abs=0.01)
    assert low > 0.8 * value


def test_the_upper_end_allows_for_detail_that_the_cells_blur():
    value, _, high = canonical_error(*draw("wavy", 5, LEAST_ITEMS[5], seed=0)[:2])
    assert value < true_error("wavy", 5) < high


def test_it_sees_what_the_ece_of_every_class_misses():
    # The six orders of (0.5, 0.3, 0.2), with errors that cancel for each class and each value.
    even = np.array([np.roll([0.5, 0.3, 0.2], turn) for turn in range(3)])
    vectors = np.vstack([even, even[:, ::-1]])
    errors = np.repeat([[0.1, -0.1, 0], [-0.1, 0.1, 0]], 3, axis=0)
    counts = np.rint(1000 * (vectors + errors)).astype(int)
    probabilities = np.repeat(vectors, 1000, axis=0)
    labels = np.concatenate([np.repeat(np.arange(3), each) for each in counts])
    assert ece(probabilities.max(axis=1), probabilities.argmax(axis=1) == labels) < 1e-9
    assert summarize_classes(probabilities, labels)["class_wise_ece"].value < 1e-9
    # Pairs are drawn without replacement, which takes off each cell's sampling variance.
    variance = np.mean(1 - np.square(counts / 1000).sum(axis=1)) / 999
    value, low, _ = canonical_error(probabilities, labels)
    assert value == pytest.approx(np.sqrt(0.02 - variance))
    assert low > 0.1


def test_shared_luck_is_not_taken_for_miscalibration():
    probabilities, labels, groups, _ = draw("calibrated", 3, 3000, seed=0, copies=30)
    assert canonical_error(probabilities, labels).low > 0
    assert canonical_error(probabilities, labels, groups=groups).low == 0
    with pytest.raises(InputError, match="different groups"):
        canonical_error(probabilities, labels, groups=np.zeros(3000))


def test_row_order_changes_no_digit():
    probabilities, labels, groups, _ = draw("shifted", 3, 1000, seed=1, copies=4)
    probabilities = softmax(np.log(probabilities).round(), axis=1)  # with many ties
    order = np.random.default_rng(0).permutation(1000)
    assert canonical_error(probabilities, labels, groups=groups) == canonical_error(
        probabilities[order], labels[order], groups=groups[order]
    )


@pytest.mark.parametrize(
    ("classes", "items", "message"),
    [
        (16, 40_000, "at most 5 classes, and these have 16.*class-wise"),
        (4, 2499, "of 4 classes needs 2,500 items, and there are 2,499"),
    ],
)
def test_too_many_classes_are_refused(classes, items, message):
    with pytest.raises(InputError, match=message):
        canonical_error(*draw("calibrated", classes, items, seed=0)[:2])


if __name__ == "__main__":
    print("classes, items, group size; then for each truth: known, mean (low-high), coverage")
    sizes = [(*least, 1) for least in LEAST_ITEMS.items()]
    for classes, items, copies in [*sizes, (3, 20_000, 1), (3, 20_000, 30)]:
        cells = []
        for name in TRUTHS:
            held, mean, low, high = simulate(name, classes, items, int(sys.argv[1]), copies)
            known = true_error(name, classes)
            cells.append(f"{known:.3f}, {mean:.3f} ({low:.2f}-{high:.2f}), {held:.1%}")
        print(classes, items, copies, *cells, sep=" | ", flush=True)
