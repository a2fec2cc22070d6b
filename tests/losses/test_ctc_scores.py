import pytest
import torch

from seqcal.models.ctc_sums import by_kernel, by_sweep, log_probabilities
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import lengths, pack, within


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


@pytest.mark.parametrize(
    ("summed", "spread"), [(by_kernel, 10), (by_sweep, 10), (log_probabilities, 500)]
)
def test_lists_over_padded_frames_with_strings_that_do_not_fit(summed, spread):
    generator = torch.Generator().manual_seed(0)
    logits = spread * torch.randn(3, 6, 5, generator=generator, dtype=torch.float64)
    logits.requires_grad_()
    strings = pack([[], [1, 1], [4, 2, 2, 4], [3, 3, 3], [], [2]]).expand(3, -1, -1)
    frames, weights = torch.tensor([6, 4, 1]), torch.rand(3, 6, generator=generator)
    totals = summed(logits.log_softmax(-1), strings, within(frames, 6))

    def expected(zero_infinity):
        scores = logits.log_softmax(-1).repeat_interleave(6, 0).transpose(0, 1)
        flat, sizes = strings.flatten(0, 1), frames.repeat_interleave(6)
        return -torch.nn.functional.ctc_loss(
            scores, flat, sizes, lengths(flat), reduction="none", zero_infinity=zero_infinity
        ).view(3, 6)

    assert totals.isinf().sum() == 5
    torch.testing.assert_close(totals, expected(False))
    ours, theirs = (torch.autograd.grad(each, logits, weights) for each in (totals, expected(True)))
    torch.testing.assert_close(ours, theirs)


def test_the_probability_of_each_written_token():
    table = [[0.1, 0.6, 0.3], [0.1, 0.8, 0.1], [0.9, 0.05, 0.05], [0.2, 0.3, 0.5]]
    logits = torch.tensor([table]).log()
    assert FrameOutput(logits).greedy_probabilities()[0, :2].tolist() == pytest.approx([0.8, 0.5])
    assert StepOutput(logits).greedy_probabilities()[0, :2].tolist() == pytest.approx([0.6, 0.8])
