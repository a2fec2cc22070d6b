import json

import numpy as np
import pytest
import torch
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from seqcal.calibrators.bundle import fit_calibrators, read_calibrators, write_calibrators
from seqcal.calibrators.decoding import Decoding
from seqcal.calibrators.step_temperature import StepTemperature
from seqcal.calibrators.temperature import Temperature
from seqcal.catalog import CALIBRATORS
from seqcal.errors import InputError
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.reading import Reading
from seqcal.scores import ClassLogits, DecoderSteps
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


def classified(items, truth):
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(items, 10))
    return logits * truth, (logits + random.gumbel(size=logits.shape)).argmax(1)


def log_loss(logits, labels, temperature):
    return -log_softmax(logits.astype(float) / temperature, 1)[range(len(labels)), labels].mean()


def fit_classes(logits, labels, **options):
    evidence = ClassLogits(logits, **options)
    return Temperature.fit([evidence], evidence.predicted == labels, labels)


@pytest.mark.parametrize(("items", "truth"), [(50, 1), (2000, 0.02), (2000, 40), (9000, 3)])
def test_class_temperature_is_the_minimum_of_the_log_loss(items, truth):
    logits, labels = classified(items, truth)
    best = minimize_scalar(lambda at: log_loss(logits, labels, np.exp(at)), bounds=(-5, 5))
    fitted = fit_classes(logits, labels)
    assert fitted.temperature == pytest.approx(np.exp(best.x), rel=3e-4)
    assert log_loss(logits, labels, fitted.temperature) <= log_loss(logits, labels, 1)
    assert not fitted.at_bound


def test_float32_probabilities_fit_as_their_logits_do():
    logits, labels = classified(2000, 1.73)
    fitted = fit_classes(softmax(logits, 1).astype(np.float32), labels, scale="probability")
    assert fitted.temperature == pytest.approx(fit_classes(logits, labels).temperature, rel=1e-4)
    assert fitted.temperature == pytest.approx(1.73, rel=0.05)


def test_class_temperature_stops_at_its_bounds_and_says_so():
    logits, _ = classified(500, 1)
    assert fit_classes(logits, logits.argmin(1)) == Temperature(temperature=100, at_bound=True)
    assert fit_classes(logits, logits.argmax(1)) == Temperature(temperature=0.01, at_bound=True)
    assert fit_classes(np.zeros((9, 3)), np.arange(9) % 3) == Temperature(temperature=1)


def test_an_impossible_label_does_not_steer_the_fit():
    logits, labels = classified(500, 2)
    logits[0, labels[0]] = -np.inf
    assert fit_classes(logits, labels) == fit_classes(logits[1:], labels[1:])


def test_recovers_a_temperature_for_each_step():
    random, truth = np.random.default_rng(0), np.array([3, 1, 0.7, 2, 1.5, 1.5])
    logits = np.stack([random.exponential(6, (20_000, 6)), np.zeros((20_000, 6))], axis=2)
    correct = random.random(20_000) < softmax(logits / truth[:, None], 2)[..., 0].prod(1)
    fitted = StepTemperature.fit([DecoderSteps(logits, end=None)], correct)
    assert fitted.temperatures == pytest.approx(truth[:5], rel=0.15)


@pytest.mark.parametrize("kind", [StepOutput, FrameOutput])
def test_the_pipeline_fits_every_calibrator_that_applies_in_one_pass(kind, tmp_path):
    whole, uses = reading(kind), {use: use for use in CALIBRATORS.entries}
    truth = np.exp(whole.log_confidence(2.5))
    batches = (
        Reading(kind(logits), strings, whole.alphabet, end_token=True)
        for logits, strings in zip(
            whole.output.logits.split(1500), whole.strings.split(1500), strict=True
        )
    )
    fitted = fit_calibrators(uses, batches, np.random.default_rng(0).random(4000) < truth)
    skipped = uses.keys() - fitted.keys()
    assert skipped == {"recommended", *["step-temperature"] * (kind is FrameOutput)}
    write_calibrators(tmp_path / "calibrator.json", fitted, Decoding())
    raw_miss = np.abs(np.exp(whole.log_confidence()) - truth).mean()
    for calibrator in read_calibrators(tmp_path / "calibrator.json")[0].values():
        assert np.abs(calibrator.confidence(whole) - truth).mean() < raw_miss / 2
