"""The sweep finds what comparing every pair would."""

import numpy as np
import pytest

from seqcal.readers.recognisers.overlaps import Extents, nearest_spans, sharing


def scattered(count, dimensions, seed):
    """On a coarse grid, so that many touch, nest or tie. They are in order."""
    random = np.random.default_rng(seed)
    low = random.integers(0, 60, (count, dimensions))
    corners = np.hstack([low, low + random.integers(1, 8, low.shape)])
    return Extents.of(sorted(corners.tolist()))


def overlaps(these, those):
    return np.minimum(these.high[:, None], those.high) - np.maximum(these.low[:, None], those.low)


@pytest.mark.parametrize("dimensions", [1, 2])
def test_every_overlap_is_found_with_its_share(dimensions):
    these, those = scattered(200, dimensions, 0), scattered(150, dimensions, 1)
    rows, columns, shares = sharing(these, those)
    found = np.zeros((200, 150))
    found[rows, columns] = shares
    smaller = np.minimum.outer(these.size(), those.size())
    np.testing.assert_equal(found, overlaps(these, those).clip(0).prod(axis=2) / smaller)


@pytest.mark.parametrize("count", [1, 6, 40])
def test_the_nearest_span_is_the_first_of_the_best(count):
    words, spans = scattered(300, 1, 0), scattered(count, 1, 1)
    np.testing.assert_equal(nearest_spans(words, spans), overlaps(words, spans)[..., 0].argmax(1))
