"""Smooth ECE against its definition and against relplot."""

import numpy as np
import pytest
from scipy.stats import norm

from seqcal.metrics import smooth_ece


def test_the_error_is_that_of_a_reflected_kernel_as_wide_as_itself():
    rng = np.random.default_rng(0)
    confidence = rng.beta(1, 0.5, 300)
    correct = rng.random(300) < 0.2 + 0.6 * confidence
    width = smooth_ece(confidence, correct)
    points = (np.arange(2000)[:, None] + 0.5) / 2000
    kernel = sum(norm.pdf(points, at, width) for at in (confidence, -confidence, 2 - confidence))
    assert np.abs(kernel @ (correct - confidence)).mean() / 300 == pytest.approx(width, abs=1e-4)


@pytest.mark.parametrize(
    ("a", "b", "power", "by_relplot"),
    [(5, 0.6, 1.5, 0.03708), (5, 0.6, 1, 0.01902), (2, 1, 0.6, 0.11353), (1, 1, 1, 0.03164)],
)
def test_it_agrees_with_relplot(a, b, power, by_relplot):
    confidence = np.random.default_rng(0).beta(a, b, 1000)
    correct = np.random.default_rng(1).random(1000) < confidence**power
    assert smooth_ece(confidence, correct) == pytest.approx(by_relplot, abs=3e-4)


def test_scores_of_exactly_1_keep_their_whole_weight():
    assert smooth_ece([1, 1, 0.7, 0.7], [1, 1, 1, 0]) == pytest.approx(0.1)
