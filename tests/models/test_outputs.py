import math

import pytest
import torch

from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import pack


def spelt(strings):
    return [[token for token in row if token] for row in strings.tolist()]


def test_ctc_confidence_sums_all_alignments():
    frames = [
        [[0, 2, 0], [1, 0.5, 0], [1, 0, 0.5], [0, 0, 2]],
        [[2, 0, 0], [0, 1.5, 1], [1, 0.5, 0], [2, 0, 0]],
    ]
    output = FrameOutput(torch.tensor(frames))
    assert spelt(output.greedy()) == [[1, 2], [1]]
    confidence = output.tempered(1).log_confidence(output.greedy()).exp()
    assert confidence.dtype == torch.float64
    assert confidence.tolist() == pytest.approx([0.549339, 0.365383], abs=1e-6)


def test_ctc_merges_repeats_unless_a_blank_parts_them():
    paths = torch.tensor([[1, 1, 0, 1, 2], [2, 1, 2, 1, 2], [0, 0, 0, 0, 0]])
    greedy = FrameOutput(torch.eye(3)[paths]).greedy()
    assert greedy.tolist() == [[1, 1, 2, 0, 0, 0], [2, 1, 2, 1, 2, 0], [0] * 6]


def test_a_string_that_does_not_fit_the_frames_is_impossible():
    surprise = FrameOutput(torch.zeros(2, 2, 3)).surprise(pack([[1, 1], [1, 2]]))
    assert surprise.tolist() == pytest.approx([math.inf, math.log(9)])


def test_attention_confidence_with_and_without_the_end_token():
    steps = [[[0.1, 0.7, 0.2], [0.5, 0.1, 0.4], [0.1, 0.1, 0.8]], [[0.6, 0.2, 0.2]] * 3]
    output = StepOutput(torch.tensor(steps).log())
    greedy = output.greedy()
    assert spelt(greedy) == [[1], []]
    assert output.log_confidence(greedy).exp().tolist() == pytest.approx([0.35, 0.6])
    assert output.log_confidence(greedy, end_token=False).exp().tolist() == pytest.approx([0.7, 0])


def test_a_decoder_that_never_ends_pays_for_the_forced_end():
    output = StepOutput(torch.tensor([[[0.1, 0.9]] * 3]).log())
    assert output.greedy().tolist() == [[1, 1, 0]]
    assert output.log_confidence(output.greedy()).exp().item() == pytest.approx(0.9 * 0.9 * 0.1)


def test_a_string_longer_than_the_steps_is_refused_rather_than_cut():
    with pytest.raises(ValueError, match="need 4 decoder steps"):
        StepOutput(torch.zeros(1, 3, 2)).surprise(pack([[1, 1, 1]]))


def test_confidences_near_one_stay_apart():
    output = StepOutput(torch.tensor([[[20.0, 0]], [[21.0, 0]]])).tempered(1)
    assert output.log_confidence(pack([[], []])).tolist() == pytest.approx(
        [-math.exp(-20), -math.exp(-21)], rel=1e-5, abs=0
    )


def test_a_masked_class_makes_its_strings_impossible_and_harms_no_other_sample():
    logits = torch.zeros(2, 2, 3)
    logits[..., 2] = -torch.inf
    logits.requires_grad_()
    log_confidence = FrameOutput(logits).log_confidence(pack([[2], [1]]))
    assert log_confidence.exp().tolist() == pytest.approx([0, 0.75])
    log_confidence[1].backward()
    assert logits.grad.isfinite().all()
