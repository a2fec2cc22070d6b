"""The expected values come from each method's published code, run on the same logits."""

import pytest
import torch

from seqcal.catalog import METHODS
from seqcal.models.outputs import StepOutput

CASES = [
    ([[2, 0.5, -1], [0, 1, 3]], [0, 1]),
    ([[12, 0, -3, 1], [0, 15, 2, -1], [1, 1, 1, 1]], [0, 2, 3]),
    ([[0.5, 0, -0.5], [4, -8, 0], [-1, 2, 0], [0, 0, 11]], [1, 0, 1, 2]),
]
EXPECTED = [
    ("nll", {}, [1.205579, 4.795440, 0.342076]),
    ("ls", {"alpha": 0.1}, [1.263912, 5.045440, 0.700410]),
]


def as_one_string(logits, targets):
    """Token 0 ends a string, so its step goes last. A step of padding follows, to be ignored."""
    order = sorted(range(len(targets)), key=lambda step: targets[step] == 0)
    steps = [logits[step] for step in order] + [[9.0] + [-4.0] * (len(logits[0]) - 1)]
    return StepOutput(torch.tensor([steps])), torch.tensor([[*(targets[i] for i in order), 0]])


@pytest.mark.parametrize(("method", "options", "expected"), EXPECTED)
def test_matches_the_reference_values(method, options, expected):
    loss = METHODS.load(method)(**options)
    values = [loss(*as_one_string(*case)).item() for case in CASES]
    assert values == pytest.approx(expected, abs=1e-5)
