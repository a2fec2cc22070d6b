from itertools import product

import numpy as np
import pytest
import torch
from scipy.special import softmax

import seqcal
from seqcal.documents import (
    Tally,
    entities_from_logits,
    entities_from_tags,
    tagged_spans,
    word_logits,
)
from seqcal.errors import InputError

CLASSES = ["O", "B-PER", "I-PER", "B-LOC"]


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("B-a I-a O B-b", [("a", 0, 2), ("b", 3, 4)]),
        ("B-a B-a I-a", [("a", 0, 1), ("a", 1, 3)]),
        ("S-a B-a I-a E-a U-b B-b L-b", [("a", 0, 1), ("a", 1, 4), ("b", 4, 5), ("b", 5, 7)]),
        ("O I-a I-a", [("a", 1, 3)]),
        ("B-a I-b", [("a", 0, 1), ("b", 1, 2)]),
        ("E-a E-a S-a I-a", [("a", 0, 1), ("a", 1, 2), ("a", 2, 3), ("a", 3, 4)]),
        ("B-creative-work I-creative-work", [("creative-work", 0, 2)]),
    ],
)
def test_spans(tags, spans):
    assert tagged_spans(tags.split()) == spans


def test_no_sequence_loses_or_repeats_a_tagged_word():
    for tags in product(["O", "B-a", "I-a", "E-a", "S-a", "I-b"], repeat=4):
        words = [(at, s.field) for s in tagged_spans(tags) for at in range(s.start, s.stop)]
        assert words == [(at, tag[2:]) for at, tag in enumerate(tags) if tag != "O"]


@pytest.mark.parametrize(
    ("subwords", "row"), [("first", [1, 4]), ("average", [3, 2]), ("max", [5, 4])]
)
def test_subwords_are_pooled_as_logits(subwords, row):
    logits = torch.tensor([[[9.0, 9], [1, 4], [5, 0], [7, 8], [9, 9]]], requires_grad=True)
    words, pooled = word_logits(logits, [None, 0, 0, 2, None], subwords)
    assert (words.tolist(), pooled.tolist()) == ([0, 2], [row, [7, 8]])


def test_a_word_is_read_from_the_window_with_most_around_it():
    logits = np.repeat([[[1.0, 0]], [[2.0, 0]]], 6, axis=1)
    words, pooled = word_logits(logits, [[0, 1, 2, 3, 4, 5], [2, 3, 4, 5, 5, -100]])
    assert (words.tolist(), pooled[:, 0].tolist()) == ([0, 1, 2, 3, 4, 5], [1, 1, 1, 1, 2, 2])


def test_an_entity_has_the_product_of_its_words_at_any_temperature():
    logits = np.array([[0, 3, 1, 0], [5, 0, 0, 0], [1, 0, 2, 0], [4, 0, 0, 0], [0, 0, 0, 1.0]])
    given = [logits], [[0, 0, 1, 2, 3]], dict(enumerate(CLASSES)), [["Ann", "Lee", "of", "Rome"]]
    found = entities_from_logits(*given)
    assert found.spans == [[("PER", 0, 2), ("LOC", 3, 4)]] and found.correct is None
    for temperature in (1, 2):
        top = softmax(logits / temperature, axis=1).max(1)
        chances = np.exp(found.evidence.log_confidence(temperature))
        assert chances == pytest.approx([top[0] * top[2], top[4]])
    top = softmax(logits, axis=1).max(1)
    assert found.confidence == pytest.approx([top[0] * top[2], top[4]])
    assert entities_from_logits(*given, score="minimum").confidence[0] == pytest.approx(top[2])
    assert entities_from_logits(*given, subwords="max").spans[0][0] == ("PER", 1, 2)


def test_words_that_were_cut_off_are_noted_and_their_entities_missed():
    logits, words = [[[0, 5.0, 0, 0]], np.zeros((1, 4))], [["Ann", "Rome"], ["Bo"]]
    found = entities_from_logits(
        logits, [[0], [None]], CLASSES, words, [["B-PER", "B-LOC"], ["B-PER"]]
    )
    assert found.missed == 2 and "no token belongs to 2 words" in found.notes[-1]


def test_every_reference_is_right_or_overlapped_or_missed():
    found = entities_from_tags(
        [["B-PER", "I-PER", "O", "I-LOC", "O", "B-ORG", "B-PER"]],
        [[0.9, 0.8, 1, 0.7, 1, 0.6, 0.5]],
        ["Ann Lee New York Bo Rome ran".split()],
        ["B-person I-person B-place I-place B-person B-place O".split()],
        rename={"person": "PER", "place": "LOC"},
    )
    assert found.confidence == pytest.approx([0.72, 0.7, 0.6, 0.5])
    assert found.correct.tolist() == [True, False, False, False]
    assert found.references.tolist() == ["Ann Lee [PER]", "New York [LOC]", "Rome [LOC]", ""]
    assert found.missed == 1
    assert found.tallies == {
        "LOC": Tally(1, 0, 2, 0),
        "ORG": Tally(1, 0, 0, 0),
        "PER": Tally(2, 1, 2, 1),
    }
    notes = " ".join(found.notes)
    for said in ("recall is 25.00%, and F1 25.00%", "PER 1 of 2", "field ORG", "starts 1 of"):
        assert said in notes


def test_renaming_does_not_merge_neighbours():
    rename = {"band": "ORG", "firm": "ORG"}
    tags, wanted = [["B-ORG", "B-ORG"]], [["I-band", "I-firm"]]
    assert entities_from_tags(tags, [[1, 1]], [["a", "b"]], wanted, rename=rename).correct.all()


def test_entities_reach_the_audit_page_grouped_by_sequence(tmp_path):
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(60, 5, 4))
    truth = np.array(CLASSES)[(logits + random.gumbel(size=logits.shape)).argmax(2)]
    found = entities_from_logits(logits, [range(5)] * 60, CLASSES, [list("abcde")] * 60, truth)
    audit = seqcal.audit(found, out=tmp_path / "page.html", by="field")["model"]
    assert audit.grouped_by == "sequence" and audit.missed == found.missed > 0
    assert "temperature" in audit.calibration.comparison
    assert "for each field alone" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("score", [None, "minimum"])
@pytest.mark.parametrize("fit", [seqcal.calibrate, seqcal.calibrate_fields])
def test_a_calibrator_takes_pages_without_entities_but_no_other_subwords(fit, score):
    def page(row, *references, **settings):
        given = [[row]], [[0]], CLASSES, [["Ann"]]
        return entities_from_logits(*given, *references, score=score, **settings)

    calibration = fit(page([0, 5, 0, 0], [["B-PER"]]), use="none")
    confidence, accepted, drift = calibration.apply(empty := page([5, 0, 0, 0]))
    assert empty.spans == [[]] and len(confidence) == len(accepted) == 0 and not drift.drifted
    with pytest.raises(InputError, match="subwords by max"):
        calibration.apply(page([0, 5, 0, 0], subwords="max"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"classes": ["O", "PER", "I-PER", "B-LOC"]}, "'PER' is not a tag"),
        ({"classes": CLASSES[:3]}, "sequence 1: logits has 4 classes, and 3 are named"),
        ({"word_ids": [[0, 0]]}, "sequence 1: logits has shape"),
        ({"word_ids": [[1]]}, "sequence 1: word_ids holds 1"),
        ({"words": ["A"]}, "not a text"),
        ({"references": [["O", "O"]]}, "sequence 1: references has 2 entries, for 1 words"),
        ({"logits": [[[np.nan, 5, 0, 0]]]}, "sequence 1: .* NaN"),
        ({"logits": [[[5, 0, 0, 0]]], "references": [["B-PER"]]}, "no entity was predicted"),
        (
            {"logits": [[[0, 1, 0, 0], [1, 0, 0, 0]]], "word_ids": [[0, 0]], "subwords": "max"},
            "as after a softmax. Give the logits",
        ),
        ({"categories": {"kind": ["a", "b"]}}, "'kind' has 2 entries, for 1 sequences"),
        ({"subwords": "mean"}, "subwords is 'mean'"),
    ],
)
def test_refusals(change, message):
    sound = {"logits": [[[0, 5, 0, 0]]], "word_ids": [[0]], "classes": CLASSES, "words": [["A"]]}
    with pytest.raises(InputError, match=message):
        entities_from_logits(**sound | change)
