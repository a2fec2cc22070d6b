"""The expected values come from each method's published code, run on the same logits."""

import math

import pytest
import torch

from seqcal.catalog import METHODS
from seqcal.models.outputs import FrameOutput, StepOutput

CASES = [
    ([[2, 0.5, -1], [0, 1, 3]], [0, 1]),
    ([[12, 0, -3, 1], [0, 15, 2, -1], [1, 1, 1, 1]], [0, 2, 3]),
    ([[0.5, 0, -0.5], [4, -8, 0], [-1, 2, 0], [0, 0, 11]], [1, 0, 1, 2]),
]
EXPECTED = [
    ("nll", {}, [1.205579, 4.795440, 0.342076]),
    ("ls", {"alpha": 0.1}, [1.263912, 5.045440, 0.700410]),
    ("fl", {"gamma": 1}, [0.986899, 4.679898, 0.211138]),
    ("fl", {"gamma": 2}, [0.856831, 4.593245, 0.142663]),
    ("fl", {"gamma": 3}, [0.755261, 4.528252, 0.098281]),
    ("mdca", {"beta": 5, "gamma": 2}, [2.328343, 5.843229, 0.850152]),
    ("mbls", {"weight": 0.1}, [1.205579, 4.978774, 0.375410]),
    ("mbls", {"weight": 0.1, "margin": 2}, [1.238912, 5.378774, 0.600410]),
    ("bs", {}, [0.788315, 0.916663, 0.202767]),
    ("er", {"beta": 0.1}, [1.148286, 4.749219, 0.301201]),
    ("gls", {}, [1.214329, 4.832940, 0.395826]),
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


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("nll", {}, -math.log(0.88)),
        ("ls", {"alpha": 0.1}, -0.9 * math.log(0.88) - 0.1 * math.log(0.2 * 0.8 * 0.6 * 0.4) / 4),
        ("er", {"beta": 0.1}, -math.log(0.88) - 0.1 * (0.500402 + 0.673012) / 2),
        ("mbls", {"weight": 1, "margin": 1}, -math.log(0.88) + (math.log(4) - 1) / 4),
    ],
)
def test_ctc_forms_act_on_every_frame(method, options, expected):
    """Of the paths through these frames, all but two blanks (0.12) spell the label."""
    frames = FrameOutput(torch.tensor([[[0.2, 0.8], [0.6, 0.4]]]).log())
    loss = METHODS.load(method)(**options)(frames, torch.tensor([[1, 0]]))
    assert loss.item() == pytest.approx(expected, abs=1e-5)


def test_focal_loss_has_a_finite_gradient_at_a_certain_token():
    logits = torch.tensor([[[80.0, 0.0]]], requires_grad=True)
    METHODS.load("fl")(gamma=0.5)(StepOutput(logits), torch.tensor([[0]])).backward()
    assert logits.grad.isfinite().all()
