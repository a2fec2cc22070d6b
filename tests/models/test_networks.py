import json

import numpy as np
import pytest
import torch

from seqcal.catalog import MODELS
from seqcal.data.images import encode
from seqcal.data.speech import audio
from seqcal.errors import InputError
from seqcal.hardware import training_precision
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.language import ClozeNetwork
from seqcal.models.strings import pack, to_width

CPU = torch.device("cpu")


def card(use):
    options = {"size": "reduced"} if "size" in MODELS[use].options else {}
    return Card(use=use, options=options, symbols="abc", max_length=6)


def examples(model, count=3):
    if model.medium == "audio":
        noises = [np.random.default_rng(n).normal(0, 0.1, 4000 * n + 6000) for n in range(count)]
        files = [audio.encode(audio.Audio(noise, 16_000)) for noise in noises]
        return torch.from_numpy(model.preprocess(files))
    images = np.random.default_rng(0).integers(256, size=(count, 20, 70, 3), dtype=np.uint8)
    return torch.from_numpy(model.preprocess([encode(image) for image in images]))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("use", MODELS.entries)
def test_confidence_is_the_probability_that_training_gives_the_same_string(use):
    model = folder.build(card(use)).eval()
    inputs = examples(model)
    with torch.no_grad():
        free = model(inputs)
        forced = model(inputs, free.greedy())
    torch.testing.assert_close(free.log_confidence(free.greedy()), -forced.surprise(free.greedy()))


@pytest.mark.parametrize("use", MODELS.entries)
def test_a_saved_model_reads_alike(use, tmp_path):
    model = folder.build(card(use)).to(memory_format=torch.channels_last).eval()
    folder.save(tmp_path, model, card(use), {})
    inputs = examples(model)
    with torch.no_grad():
        torch.testing.assert_close(folder.load(tmp_path)[0](inputs).logits, model(inputs).logits)


@pytest.mark.parametrize("use", MODELS.entries)
def test_every_trainable_weight_gets_a_gradient_at_training_precision(use):
    model = folder.build(card(use)).to(memory_format=torch.channels_last)
    inputs, labels = examples(model), pack([[1, 2, 3], [2], [3, 3]])
    with torch.autocast("cpu", torch.bfloat16, enabled=training_precision(CPU) != torch.float32):
        output = model(inputs, labels)
    outputs = [output, output.companion.output] if output.companion else [output]
    sum(each.nll(labels) for each in outputs).backward()
    assert output.logits.shape[-1] == 4
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            assert parameter.grad is not None and parameter.grad.isfinite().all(), name


@pytest.mark.parametrize("use", [use for use in MODELS.entries if "ctc" not in MODELS[use].tags])
def test_a_decoder_runs_a_step_a_label_column_or_else_until_the_longest_label(use):
    model = folder.build(card(use)).eval()
    with torch.no_grad():
        model.decoder.classify.bias[0] = -100
        assert model(examples(model)).logits.shape[1] == 7
        assert model(examples(model), to_width(pack([[1]] * 3), 9)).logits.shape[1] == 9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"use": "crnn", "options": {"size": "reduce"}}, "did you mean 'reduced'"),
        ({"use": "builtins:print"}, "not a subclass of Recognizer"),
        ({"options": {"hidden": 16}}, "weights belong to another model"),
        ({"max_length": "long"}, r"model\.json: model\.max_length"),
    ],
)
def test_an_altered_description_is_refused(change, message, tmp_path):
    folder.save(tmp_path, folder.build(card("small-ctc")), card("small-ctc"), {})
    description = json.loads((tmp_path / "model.json").read_text())
    description["model"] |= change
    (tmp_path / "model.json").write_text(json.dumps(description))
    with pytest.raises(InputError, match=message):
        folder.load(tmp_path)


def test_cut_weights_are_refused(tmp_path):
    folder.save(tmp_path, folder.build(card("small-ctc")), card("small-ctc"), {})
    weights = tmp_path / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"weights\.safetensors is damaged"):
        folder.load(tmp_path)


def test_the_cloze_network_sees_every_token_but_its_own_and_no_padding():
    network = ClozeNetwork(classes=5, width=32, layers=2).eval()
    strings = pack([[1, 2, 3], [1, 4, 3]])
    one, other = network(strings).logits
    torch.testing.assert_close(one[1], other[1])
    assert not torch.allclose(one[0], other[0]) and not torch.allclose(one[2], other[2])
    torch.testing.assert_close(network(to_width(strings, 9)).logits[0, :4], one)
