"""The expected values come from the authors' later code, run on the same logits."""

import pytest
import torch

from seqcal.losses.pssr import PSSR
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import Similar, pack

A, B = 1, 2
LABELS = pack([[A, B], [B]])
LISTS = pack([[A], [A, B, B], [B, B], [A], [B, A], [A, B]]).view(2, 3, -1)
SIMILAR = Similar(LISTS, torch.ones(2, 3, dtype=torch.bool))

# The classes are the end token, a, b, and the authors' start token.
STEPS = [
    [[-1, 3, 0, -2], [0, 0, 2, -2], [3, 0, 0, -2], [1, 0, 0, -2]],
    [[0, 1, 0.5, -2], [2, 0, 0, -2], [1, 0, 0, -2], [1, 0, 0, -2]],
]
FRAMES = [
    [[0, 2, 0], [1, 0.5, 0], [1, 0, 0.5], [0, 0, 2]],
    [[2, 0, 0], [0, 1.5, 1], [1, 0.5, 0], [2, 0, 0]],
]
HEADS = [(StepOutput, STEPS), (FrameOutput, FRAMES)]


@pytest.mark.parametrize(
    ("head", "alpha", "hardness", "expected"),
    [
        (0, 0.0, "prediction", 0.435934),
        (0, 0.5, "prediction", 0.529700),
        (0, 0.5, "target", 0.629322),
        (1, 0.0, "target", 0.970477),
        (1, 0.5, "prediction", 1.164146),
        (1, 0.5, "target", 1.223542),
    ],
)
def test_matches_the_reference_values(head, alpha, hardness, expected):
    kind, logits = HEADS[head]
    loss = PSSR(alpha, hardness=hardness)(kind(torch.tensor(logits)), LABELS, SIMILAR)
    assert loss.item() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("kind", "logits"), HEADS)
def test_absent_strings_count_for_nothing(kind, logits):
    output, loss = kind(torch.tensor(logits)), PSSR(0.5)
    first_two = Similar(LISTS[:, :2], SIMILAR.present[:, :2])
    masked = Similar(LISTS, torch.tensor([[True, True, False]] * 2))
    assert loss(output, LABELS, masked) == pytest.approx(loss(output, LABELS, first_two).item())
    nothing = Similar(LISTS, ~SIMILAR.present)
    assert loss(output, LABELS, nothing) == pytest.approx(PSSR(0)(output, LABELS, SIMILAR).item())


@pytest.mark.parametrize(("kind", "logits"), HEADS)
def test_the_weight_carries_no_gradient(kind, logits):
    def gradient(loss):
        leaf = torch.tensor(logits)[:1].requires_grad_()
        loss(kind(leaf), LABELS[:1], Similar(LISTS[:1], SIMILAR.present[:1])).backward()
        return leaf.grad

    sure = (-kind(torch.tensor(logits)).surprise(LABELS)[0]).exp().item()
    weight = 0.01 + 0.99 * (1 - sure) ** 2
    torch.testing.assert_close(gradient(PSSR(1)), gradient(PSSR(1, easy=weight, hard=weight)))


def test_a_string_too_long_for_the_frames_counts_as_zero():
    logits = torch.tensor(FRAMES, requires_grad=True)
    too_long = Similar(pack([[A, A, A]] * 2)[:, None], torch.ones(2, 1, dtype=torch.bool))
    loss = PSSR(1.0)(FrameOutput(logits), LABELS, too_long)
    loss.backward()
    assert loss.item() == pytest.approx(0.970477, abs=1e-5)
    assert logits.grad.isfinite().all()
