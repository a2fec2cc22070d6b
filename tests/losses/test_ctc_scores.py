import pytest
import torch

from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import lengths, pack


def test_values_and_gradients_equal_those_of_ctc_over_the_whole_alphabet():
    generator = torch.Generator().manual_seed(0)
    logits = 4 * torch.randn(5, 9, 50, generator=generator, dtype=torch.float64)
    labels = pack([[7, 7, 3, 7], [49], [], [1, 2, 1, 2, 1, 2], [5, 5, 5]])
    ours, theirs = logits.clone().requires_grad_(), logits.clone().requires_grad_()
    surprise = FrameOutput(ours).surprise(labels)
    expected = torch.nn.functional.ctc_loss(
        theirs.log_softmax(-1).transpose(0, 1),
        labels,
        torch.full((5,), 9),
        lengths(labels),
        reduction="none",
    )
    (surprise.sum() + expected.sum()).backward()
    torch.testing.assert_close(surprise, expected)
    torch.testing.assert_close(ours.grad, theirs.grad)


def test_the_probability_of_each_written_token():
    table = [[0.1, 0.6, 0.3], [0.1, 0.8, 0.1], [0.9, 0.05, 0.05], [0.2, 0.3, 0.5]]
    logits = torch.tensor([table]).log()
    assert FrameOutput(logits).greedy_probabilities()[0, :2].tolist() == pytest.approx([0.8, 0.5])
    assert StepOutput(logits).greedy_probabilities()[0, :2].tolist() == pytest.approx([0.6, 0.8])
