"""Runs the manual's Python examples, on made-up values of the names that they take as given.

Those of audit.md, the loss in extending.md and the model in pipeline.md run with the commands and
the pipeline. The two whole programs in documents.md and `generate` need Hugging Face models.
"""

from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import softmax

import seqcal
from seqcal.documents import entities_from_logits, entities_from_tags
from seqcal.models.recognizer import Recognizer


@pytest.fixture
def run(blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def examples(page, which, **names):
        names |= {"np": np, "torch": torch}
        for number in which:
            exec(blocks(f"docs/{page}.md", "python")[number], names)
        return names

    return examples


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_calibrate(run, random):
    confidence = random.beta(5, 0.3, 6000)
    correct = random.random(6000) < confidence**3
    given = dict(confidence=confidence, correct=correct, new_confidence=[1.0, 0.5])
    found = run("calibrate", [0, 1], **given)
    assert found["accepted"].tolist() == [True, False]
    assert found["calibrated"][1] == pytest.approx(0.5**3, abs=0.1)
    assert found["certificate"].error <= 0.01


def test_metrics(run):
    found = run("metrics", [0])
    ece = found["metrics"].ece(found["confidence"], found["correct"], bins=10)
    assert ece == pytest.approx(11 / 30)


def test_formats(run):
    for folder, name, text in (("out", "a.ctm", "a 1 0 1 Hello 0.9"), ("truth", "a.txt", "hello")):
        Path(folder).mkdir()
        Path(folder, name).write_text(text)
    given = dict(confidence=[0.9], correct=[1], pages=["one"], texts=["a"], references=["A"])
    assert run("formats", [0], **given)["found"].correct.tolist() == [True]


def test_scores_of_frames(run):
    logits = 9.0 * np.eye(28)[[[8, 9, 0, 27, 1]]]
    found = run("scores", [0], logits=logits, lengths=[5], references=["hi a"])
    assert [word.text for word in found["frames"].words()[0]] == ["hi", "a"]
    assert found["predictions"].correct.tolist() == [True]


def test_a_decoder_and_ctc_frames_saved_as_the_manual_says(run):
    tokens = np.array([[1, 3, 2]])
    given = dict(logits=9.0 * np.eye(4)[tokens], labels=[0], lengths=[3], tokens=tokens)
    run("scores", [2], **given, pieces=["", "a", "", "c"], references=["ac"])
    assert seqcal.read_predictions("decoder.npz", keep_texts=True).texts.tolist() == ["ac"]
    assert seqcal.read_predictions("ctc.npz", keep_texts=True).texts.tolist() == ["acb"]


def test_entities_and_their_fields(run, random):
    classes, count = ["O", "B-PER", "B-LOC"], 400
    logits = 3 * random.normal(size=(count, 2, 3))
    references = [[random.choice(classes, p=p) for p in each] for each in softmax(logits, -1)]
    given = dict(logits=logits, word_ids=[[0, 1]] * count, words=[["Ann", "Rome"]] * count)
    given |= dict(classes=classes, references=references)
    new = entities_from_logits(**given)
    tags = np.take(classes, logits.argmax(-1)).tolist()
    given |= dict(tags=tags, confidences=softmax(logits, -1).max(-1), new=new, seqcal=seqcal)
    makers = {maker.__name__: maker for maker in (entities_from_logits, entities_from_tags)}
    assert run("documents", [2], **given, **makers)["found"].confidence == pytest.approx(
        new.confidence
    )
    assert len(run("documents", [3], **given, found=new)["accepted"]) == len(new)


def test_pages(run, random):
    run("pages", [0], logits=random.normal(size=(16, 5)))
    assert len(seqcal.read_predictions("documents.npz", combine="first")) == 3

    labels = random.integers(5, size=1200)
    for page in ("first", "second", "last"):
        logits = random.normal(size=(1200, 5)) + 2 * np.eye(5)[labels]
        np.savez(f"dit_{page}_page.npz", logits=logits, labels=labels)
    stacked = run("pages", [1])["logits"]
    assert len(run("pages", [2], logits=list(stacked), labels=labels)["documents"]) == 200


def test_dropout(run, random):
    model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(8, 3))
    given = dict(model=model, inputs=torch.randn(200, 8), labels=random.integers(3, size=200))
    try:
        scores = run("uncertainty", [0], **given)["scores"]
    finally:
        torch.backends.mha.set_fastpath_enabled(True)
    assert all(name in Path("audit.html").read_text("utf-8") for name in scores)


def test_an_ensemble_saved_as_the_manual_says(run, random):
    labels, stack = [0, 1, 2, 0], random.normal(size=(5, 4, 3))
    run("uncertainty", [1], stack=stack, labels=labels, lengths=[], symbols=[], texts=[])
    mean = softmax(stack, -1).mean(0)
    assert seqcal.read_predictions("ensemble.npz").confidence == pytest.approx(mean.max(-1))


def test_a_model_of_your_own_decodes(run):
    model = run("models", [1])["Shallow"](classes=37, max_length=5).eval()
    assert isinstance(model, Recognizer)
    image = b"P5 90 32 255 " + bytes(90 * 32)
    log_confidence = run("models", [0], model=model, files=[image, image])["log_confidence"]
    assert len(log_confidence) == 2
    assert (log_confidence < 0).all()


def test_a_loss_in_your_own_loop(run):
    assert run("extending", [1])["logits"].grad.abs().sum() > 0
