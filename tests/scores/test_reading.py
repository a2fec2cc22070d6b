"""The pipeline's evidence, whose confidence comes from torch, against the NumPy classes."""

import numpy as np
import pytest
import torch

from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.reading import Reading
from seqcal.scores import CtcFrames
from seqcal.text import Alphabet

LOGITS = 3 * torch.randn(200, 5, 4, generator=torch.Generator().manual_seed(0))


def reading(output, end_token=True):
    return Reading(output, output.greedy(), Alphabet("abc"), end_token)


@pytest.mark.parametrize("end_token", [True, False])
def test_equal_step_temperatures_are_one_temperature(end_token):
    steps = reading(StepOutput(LOGITS), end_token)
    assert steps.kind == "steps"
    assert steps.log_confidence([2, 2]) == pytest.approx(steps.log_confidence(2))
    assert np.isfinite(list(steps.features().values())).all()


def test_step_temperatures_divide_each_step():
    divided = StepOutput(LOGITS / torch.tensor([0.5, 2, 4, 4, 4])[:, None])
    found = reading(StepOutput(LOGITS)).log_confidence([0.5, 2, 4])
    assert found == pytest.approx(reading(divided).log_confidence())


def test_frames_agree():
    frames, plain = reading(FrameOutput(LOGITS)), CtcFrames(LOGITS, alphabet="abc")
    assert (frames.kind, frames.texts) == ("frames", plain.texts)
    assert frames.log_confidence(2) == pytest.approx(plain.log_confidence(2))
    assert frames.features()["minimum"] == pytest.approx(plain.features()["minimum"])
