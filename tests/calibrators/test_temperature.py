import json

import numpy as np
import pytest
import torch

from seqcal.calibrators.base import read_calibrators, write_calibrators
from seqcal.calibrators.decoding import Decoding
from seqcal.calibrators.temperature import Temperature
from seqcal.errors import InputError
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.reading import Reading
from seqcal.text import Alphabet


def reading(kind):
    logits = 8 * torch.randn(4000, 4, 4, generator=torch.Generator().manual_seed(0))
    if kind is StepOutput:
        logits[:, -1, 0] += 40
    output = kind(logits)
    return Reading(output, output.greedy(), Alphabet("abc"), end_token=True)


@pytest.mark.parametrize("kind", [StepOutput, FrameOutput])
@pytest.mark.parametrize("truth", [0.6, 2.5])
def test_recovers_the_temperature_that_made_the_outcomes(kind, truth):
    batch = reading(kind)
    correct = np.random.default_rng(0).random(4000) < np.exp(batch.log_confidence(truth))
    fitted = Temperature.fit([batch], correct)
    assert fitted.temperature == pytest.approx(truth, rel=0.08)
    assert not fitted.at_bound


def test_says_when_no_temperature_is_enough():
    fitted = Temperature.fit([reading(FrameOutput)], np.zeros(4000, bool))
    assert fitted.at_bound and fitted.temperature == pytest.approx(8, rel=0.01)


def test_a_fit_survives_its_file_and_a_bad_file_is_named(tmp_path):
    path, fitted = tmp_path / "calibrator.json", Temperature(temperature=1.3)
    write_calibrators(path, {"mine": ("temperature", fitted)}, Decoding(beam=3))
    assert read_calibrators(path) == ({"mine": fitted}, Decoding(beam=3))
    content = json.loads(path.read_text())
    content["calibrators"]["mine"]["temperature"] = -1
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=r"calibrator\.json: not a calibrator"):
        read_calibrators(path)
