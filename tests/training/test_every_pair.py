"""Runs over the catalog, so that a new model or method is covered unasked."""

from itertools import product

import numpy as np
import pytest
import torch
from torch.profiler import ProfilerActivity, profile

from seqcal.catalog import METHODS, MODELS
from seqcal.data.source import Sample
from seqcal.data.speech.audio import Audio, encode
from seqcal.data.store import Outcomes, Store, write_manifest, write_shard
from seqcal.errors import InputError
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import Similar, pack
from seqcal.text import ENGLISH, Alphabet
from seqcal.training.batches import Batches
from seqcal.training.loop import train
from seqcal.training.schedule import Schedule

CPU = torch.device("cpu")
SMALLEST = {"size": "reduced", "channels": 8, "hidden": 8}
PAIRS = [
    (model, method)
    for model, method in product(MODELS.entries, METHODS.entries)
    if not ("ctc" in MODELS[model].tags and "per-token" in METHODS[method].tags)
]


FORMS = [(method, StepOutput) for method in METHODS.entries]
FORMS += [(method, FrameOutput) for model, method in PAIRS if model == "small-ctc"]


@pytest.fixture(scope="module")
def speech_store(tmp_path_factory):
    root, random = tmp_path_factory.mktemp("speech"), np.random.default_rng(0)
    sounds = [Audio(random.normal(0, 0.1, 12_000 + 97 * n), 16_000) for n in range(50)]
    write_shard(
        root,
        0,
        [
            Sample(str(n), "noise", str(n), encode(sound), seconds=sound.seconds)
            for n, sound in enumerate(sounds)
        ],
    )
    write_manifest(root, 1, Outcomes())
    return Store(root)


def build_model(name):
    torch.manual_seed(0)
    options = {key: value for key, value in SMALLEST.items() if key in MODELS[name].options}
    return folder.build(Card(use=name, options=options, symbols=ENGLISH, max_length=25))


def build_loss(name):
    options = {option: values[0] for option, values in METHODS[name].grid.items()}
    if "confusions" in METHODS[name].needs:
        options["confusions"] = {(0, 11, 11): 5, (0, 11, 12): 1}
    return METHODS.load(name)(**options)


def takes_strings(method):
    return bool(set(METHODS[method].needs) - {"confusions"})


def some_strings(places):
    strings = pack([[1, 2, 3] * 4, [4], []]).expand(len(places), -1, -1)
    return Similar(strings, torch.ones(strings.shape[:2], dtype=torch.bool))


@pytest.mark.parametrize(("model_name", "method"), PAIRS)
def test_a_few_steps_lower_the_loss(model_name, method, store, speech_store):
    model, loss = build_model(model_name), build_loss(method)
    store = speech_store if model.medium == "audio" else store
    schedule = Schedule(samples=16, batch_size=4, learning_rate=0.002, warmup=0)
    similar = some_strings if takes_strings(method) else None
    batches = Batches(store, Alphabet(), schedule, 0, model.preprocess, similar)

    @torch.no_grad()
    def measure():
        torch.manual_seed(0)
        inputs, labels, strings = batches[0]
        return loss(model.train()(inputs, labels), labels, *filter(None, [strings])).item()

    before = measure()
    train(model, loss, batches, CPU)
    assert measure() < before


@pytest.mark.parametrize(("method", "kind"), FORMS)
def test_no_tensor_outgrows_the_logits_with_8000_classes(method, kind):
    logits = torch.randn(4, 26, 8000, requires_grad=True)
    arguments = [some_strings(range(4))] if takes_strings(method) else []
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiled:
        build_loss(method)(kind(logits), pack([[11, 7999]] * 4), *arguments).backward()
    largest = max(event.self_cpu_memory_usage for event in profiled.events())
    assert logits.nbytes <= largest <= 2 * logits.nbytes


def test_the_same_seed_gives_the_same_weights(store):
    def weights(seed):
        model = build_model("small-attention")
        schedule = Schedule(samples=12, batch_size=4)
        train(
            model,
            build_loss("nll"),
            Batches(store, Alphabet(), schedule, seed, model.preprocess),
            CPU,
        )
        return torch.cat([parameter.reshape(-1) for parameter in model.parameters()])

    assert torch.equal(weights(0), weights(0))
    assert not torch.equal(weights(0), weights(1))


def test_each_pass_shows_every_sample_once_with_its_own_strings(store):
    def own_place(places):
        return Similar(pack([[place + 1] for place in places])[:, None], torch.ones(len(places), 1))

    schedule, preprocess = Schedule(samples=20, batch_size=4), build_model("small-ctc").preprocess
    shown = [
        (int(strings[0, 0]) - 1, Alphabet().decode(label.tolist()))
        for batch in Batches(store, Alphabet(), schedule, 0, preprocess, own_place)
        for strings, label in zip(batch.similar.strings, batch.labels, strict=True)
    ]
    expected = list(enumerate(store.index["label"].to_pylist()))
    assert sorted(shown[:10]) == sorted(shown[10:]) == expected
    assert shown[:10] != shown[10:]


def test_speech_batches_hold_like_lengths_in_every_pass_and_leave_no_sample_out(speech_store):
    batches = Batches(speech_store, Alphabet(), Schedule(samples=152, batch_size=4), 0)
    shown = [[int(Alphabet().decode(row)) for row in batch.labels.tolist()] for batch in batches]
    passes = np.reshape(np.ravel(shown)[:150], (3, 50))
    assert (np.sort(passes) == np.arange(50)).all()
    # A label is its sample's rank by length. Only a batch that joins two passes is left to chance.
    assert sorted(np.ptp(shown, axis=1))[-3] <= 5
    assert [batch[0] for batch in shown[:12]] != sorted(batch[0] for batch in shown[:12])


def test_u2s_two_heads_train_the_same_weights(speech_store):
    def weights(name):
        model, schedule = build_model(name), Schedule(samples=8, batch_size=4, optimizer="adadelta")
        batches = Batches(speech_store, Alphabet(), schedule, 0, model.preprocess)
        train(model, build_loss("nll"), batches, CPU)
        return model.state_dict()

    trained = weights("u2-tfm")
    torch.testing.assert_close(trained, weights("u2-ctc"), atol=1e-6, rtol=0)
    fresh = build_model("u2-tfm").state_dict()
    for head in ("head.ctc.classify.bias", "head.attention.classify.bias"):
        assert not torch.equal(trained[head], fresh[head])


def test_the_papers_optimiser_trains(store):
    model = build_model("small-ctc")
    schedule = Schedule(samples=40, batch_size=10, optimizer="adadelta", learning_rate=1, warmup=0)
    batches = Batches(store, Alphabet(), schedule, 0, model.preprocess)
    inputs, labels, _ = batches[0]
    before = model(inputs).nll(labels)
    train(model, build_loss("nll"), batches, CPU)
    assert model.train()(inputs).nll(labels) < before


def test_a_loss_that_is_not_finite_stops_training_with_a_message(store):
    model = build_model("small-attention")
    batches = Batches(store, Alphabet(), Schedule(samples=8, batch_size=4), 0, model.preprocess)
    with pytest.raises(InputError, match=r"diverged: the loss became .* at step 1;"):
        train(model, METHODS.load("er")(beta=float("inf")), batches, CPU)


def test_a_loss_with_weights_of_its_own_learns_them(store):
    class Scaled(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.scale = torch.nn.Parameter(torch.ones(()))

        def forward(self, output, labels):
            return self.scale * output.nll(labels)

    model, loss = build_model("small-ctc"), Scaled()
    schedule = Schedule(samples=8, batch_size=4)
    train(model, loss, Batches(store, Alphabet(), schedule, 0, model.preprocess), CPU)
    assert loss.scale < 1
