import io
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import groupby, product, takewhile

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn import functional

from seqcal import calibrate
from seqcal.calibrators.bundle import fit_calibrators, read_calibrators, write_calibrators
from seqcal.calibrators.decoding import Decoding
from seqcal.calibrators.platt import Platt
from seqcal.calibrators.recommended import Recommended
from seqcal.data.source import Sample
from seqcal.errors import InputError
from seqcal.inference import Reader
from seqcal.metrics import e_aurc, ece
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.reading import Reading
from seqcal.recipe.copies import compressed
from seqcal.recipe.files import NGRAMS_FILE, write_ngrams
from seqcal.recipe.ngrams import Ngrams
from seqcal.recipe.rivals import CHANGES, near_paths
from seqcal.scores import DecoderSteps
from seqcal.stages.calibrate import degraded
from seqcal.text import Alphabet

from ..models.tiny import MODELS, files

ALPHABET = Alphabet("abcde")
WORDS = ["abc", "bad", "cab", "dea", "ebe", "ace"]
NGRAMS = vars(Ngrams.count(Counter(WORDS * 20), ALPHABET))


def misread(kind, count, seed):
    """Each letter of a word is read through noise, with no knowledge of the words."""
    torch.manual_seed(seed)
    labels = [WORDS[n] for n in torch.randint(len(WORDS), [count])]
    tokens = torch.tensor([[*ALPHABET.encode(label), 0] for label in labels])
    output = kind(3 * (2.5 * functional.one_hot(tokens, 6) + torch.randn(count, 4, 6)))
    reading = Reading(output, output.greedy(), ALPHABET, True, NGRAMS)
    return reading, np.equal(reading.texts, labels)


@pytest.mark.parametrize("kind", [StepOutput, FrameOutput])
def test_near_paths_are_the_likeliest_single_changes(kind):
    logits = torch.randn(20, 5, 6, generator=torch.Generator().manual_seed(0))
    output = kind(logits)
    strings = output.greedy()
    for scores, own, near, odds in zip(logits, strings, *near_paths(output, strings), strict=True):
        path = (own if kind is StepOutput else scores.argmax(1)).tolist()
        positions = path.index(0) + 1 if kind is StepOutput else 5
        expected = []
        for at, token in product(range(positions), range(6)):
            changed = [*path[:at], token, *path[at + 1 :]]
            merged = (each for each, _ in groupby(changed))
            spelt = takewhile(bool, changed) if kind is StepOutput else merged
            if token != path[at]:
                gap = (scores[at, token] - scores[at, path[at]]).item()
                expected.append((gap, ALPHABET.decode(list(spelt))))
        expected = [(0, ALPHABET.decode(own.tolist())), *sorted(expected, reverse=True)[:CHANGES]]
        found = [(o, ALPHABET.decode(s)) for o, s in zip(odds.tolist(), near.tolist(), strict=True)]
        possible = [(pytest.approx(gap, abs=1e-5), text) for gap, text in found if gap > -np.inf]
        assert expected == possible


@pytest.mark.parametrize("kind", [StepOutput, FrameOutput])
def test_it_calibrates_and_finds_mistakes_that_the_raw_confidence_cannot(kind, tmp_path):
    (seen, right), (unseen, correct) = (misread(kind, 2000, seed) for seed in (0, 1))
    fitted = fit_calibrators({"mine": "recommended"}, [seen], right)
    write_calibrators(tmp_path / "calibrator.json", fitted, Decoding())
    confidence = read_calibrators(tmp_path / "calibrator.json")[0]["mine"].confidence(unseen)
    raw = np.exp(unseen.log_confidence())
    assert ece(confidence, correct) < 0.04 < ece(raw, correct)
    assert e_aurc(confidence, correct) < e_aurc(raw, correct) / 4


@pytest.mark.parametrize("correct", [[True], [False], [True, True, True], [False, True]])
def test_a_few_labels_prove_nothing(correct):
    fitted = Recommended.fit([misread(StepOutput, len(correct), 0)[0]], correct)
    confidence = fitted.confidence(misread(StepOutput, 200, 1)[0])
    assert 0.01 < confidence.min() <= confidence.max() < 0.99


@pytest.mark.parametrize("kind", [StepOutput, FrameOutput])
def test_a_model_may_rule_classes_out_and_write_nothing(kind):
    output = kind(functional.one_hot(torch.tensor([[0, 0], [1, 0], [1, 2]]), 6).log())
    reading = Reading(output, output.greedy(), ALPHABET, False, NGRAMS)
    assert all(np.isfinite(values).all() for values in Recommended.features_of(reading).values())


def test_a_model_that_lost_its_ngrams_is_refused():
    reading, correct = misread(StepOutput, 10, 0)
    with pytest.raises(InputError, match=f"lacks {NGRAMS_FILE}"):
        Recommended.fit([reading], correct).confidence(replace(reading, ngrams=None))


def saved(place, use):
    torch.manual_seed(0)
    card = Card(use=use, options=MODELS[use], symbols=ALPHABET.symbols, max_length=4)
    write_ngrams(place / NGRAMS_FILE, NGRAMS)
    folder.save(place, folder.build(card), card, {})
    return place


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(beam=3, end_token=False)])
@pytest.mark.parametrize("use", MODELS)
def test_a_samples_signs_do_not_depend_on_its_batch(tmp_path, use, decoding):
    reader = Reader(saved(tmp_path, use), "cpu", decoding)
    [together] = map(Recommended.features_of, reader.read(files(use)))
    alone = [Recommended.features_of(next(reader.read([data]))) for data in files(use)]
    for name, values in together.items():
        assert values == pytest.approx([each[name][0] for each in alone], abs=1e-3), name


@pytest.mark.parametrize("use", ["small-attention", "u2-ctc"])
def test_images_are_also_read_as_poor_jpegs_and_judged_by_their_own_labels(tmp_path, use):
    reader, copied = Reader(saved(tmp_path, use), "cpu"), use == "small-attention"
    reader.batch_size = 2
    poor = [compressed(data) for data in files(use) if copied]
    assert all(Image.open(io.BytesIO(data)).quantization[0][0] > 50 for data in poor)
    labels = [text for reading in reader.read(poor) for text in reading.texts] or ["", "", ""]
    labels[1] += "a"
    samples = [Sample("", "", *pair) for pair in zip(labels, files(use), strict=True)]
    judged = [right.tolist() for _, right in degraded(Recommended, reader, samples)]
    assert judged == ([[True, False], [True]] if copied else [])
    assert not list(degraded(Platt, reader, samples))


def test_further_batches_count_as_much_as_the_first():
    reading, _ = misread(StepOutput, 500, 0)
    right = np.ones(500, bool)
    fitted = fit_calibrators({"it": "recommended"}, [reading], right, lambda _: [(reading, ~right)])
    assert fitted["it"][1].confidence(reading) == pytest.approx(0.5)


def test_outside_the_pipeline_it_is_refused_by_name_and_never_a_candidate():
    steps = DecoderSteps(np.random.default_rng(0).normal(size=(40, 3, 4)), end=0)
    correct = np.arange(40) % 2 == 0
    with pytest.raises(InputError, match="'recommended' needs a model's training labels"):
        calibrate(steps, correct, use="recommended")
    assert "recommended" not in calibrate(steps, correct, max_error=None).comparison


def test_choosing_a_calibrator_imports_no_torch():
    code = "import sys, seqcal.calibrators.recommended; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
