"""The usual ECE and ACE skip the sort, and still bin as their definitions say."""

import numpy as np
import pytest

from seqcal import metrics

ITEMS = 40_000
RANDOM = np.random.default_rng(0)
EDGES = np.arange(26) / 25
CONFIDENCES = {
    "spread": RANDOM.beta(5, 0.6, ITEMS),
    "tied": RANDOM.beta(5, 0.6, ITEMS).round(1),
    "crowded at 1": 1 - 10 ** RANDOM.uniform(-18, -1, ITEMS),
    "crowded at 0": 10 ** RANDOM.uniform(-30, -1, ITEMS),
    "beside the edges": RANDOM.choice(
        [*EDGES, *np.nextafter(EDGES, 0), *np.nextafter(EDGES, 1), -0.0], ITEMS
    ),
}


def error(confidence, correct, inner_edges):
    number = np.digitize(confidence, inner_edges, right=True)
    return np.abs(np.bincount(number, correct - confidence)).sum() / len(number)


@pytest.mark.parametrize("bins", [1, 25, 1000])
@pytest.mark.parametrize("case", CONFIDENCES)
def test_the_errors_follow_their_definitions_in_any_order(case, bins):
    confidence = CONFIDENCES[case]
    # Outcomes that leave the gaps' signs mixed, so that a sample in the wrong bin shows.
    correct = np.random.default_rng(1).random(ITEMS) < confidence
    edges = {
        metrics.ece: np.arange(1, bins) / bins,
        metrics.ace: [run[-1] for run in np.array_split(np.sort(confidence), bins)[:-1]],
    }
    for measure, inner_edges in edges.items():
        value = measure(confidence, correct, bins)
        assert value == pytest.approx(error(confidence, correct, inner_edges), abs=1e-13)
        assert value == measure(confidence[::-1], correct[::-1], bins)
