from collections import Counter
from itertools import product
from math import log

import numpy as np
import pytest
from safetensors.numpy import save_file

from seqcal.errors import InputError
from seqcal.recipe import ngrams
from seqcal.recipe.files import NGRAMS_FILE, read_ngrams, write_ngrams
from seqcal.recipe.ngrams import Ngrams
from seqcal.text import Alphabet

AB = Alphabet("ab")
LABELS = Counter({"ab": 5, "abbababb": 2, "b": 1, "": 1})
EVERY = ["".join(text) for size in range(9) for text in product("ab", repeat=size)]


def scored(model, texts):
    tokens = [[*AB.encode(text), *[0] * (9 - len(text))] for text in texts]
    return model.log_probability(np.array(tokens), AB.classes)


def witten_bell(text):
    """From the definition, by looking through the labels for each context."""
    padded, total = f".....{text}.", 0.0
    for at in range(5, len(padded)):
        probability = 1 / 3
        for size in range(6):
            followers = Counter(
                label[place]
                for label in (f".....{each}." for each in LABELS.elements())
                for place in range(5, len(label))
                if label[place - size : place] == padded[at - size : at]
            )
            if kinds := len(followers):
                probability = followers[padded[at]] + kinds * probability
                probability /= followers.total() + kinds
        total += log(probability)
    return total


def test_it_is_witten_bell_without_the_labels_that_cannot_be_written():
    model = Ngrams.count(LABELS + Counter({"abc": 9}), AB)
    assert scored(model, EVERY[::7]) == pytest.approx(list(map(witten_bell, EVERY[::7])), rel=1e-5)


@pytest.mark.parametrize(("limit", "most"), [("MOST_NGRAMS", 12), ("MOST_SYMBOLS", 3)])
def test_a_limit_keeps_the_commonest_and_still_gives_probabilities(monkeypatch, limit, most):
    whole = Ngrams.count(LABELS, AB)
    monkeypatch.setattr(ngrams, limit, most)
    limited = Ngrams.count(LABELS, AB)
    assert len(limited.keys) < len(whole.keys) / 2
    assert EVERY[scored(limited, EVERY).argmax()] == "ab"
    assert 0.95 < np.exp(scored(limited, EVERY)).sum() <= 1


def test_private_labels_score_no_higher_than_their_like_and_what_they_share_is_learnt():
    digits, random = Alphabet("0123456789"), np.random.default_rng(0)
    secret, unseen = (np.c_[np.full((300, 3), 8), random.integers(1, 11, (300, 7))] for _ in "ab")
    labels = Counter(digits.decode(row) for row in secret.tolist())
    labels[digits.decode(secret[0].tolist())] = 5000

    def scores(private):
        model = Ngrams.count(labels, digits, private)
        return (model.log_probability(np.pad(s, ((0, 0), (0, 1))), 11) for s in (secret, unseen))

    ours, theirs = scores(private=False)
    assert ours.min() > theirs.max()
    ours, theirs = scores(private=True)
    assert (ours[:, None] > theirs).mean() < 0.7 and ours[0] < theirs.max()
    assert np.median(theirs) > -9 * log(11)  # of eleven tokens, the first three are known


def test_a_crowd_is_of_labels_and_not_of_repeats_within_one():
    assert len(Ngrams.count(Counter({"a" * 30: 99}), AB, private=True).keys) == 1


def test_without_labels_all_symbols_are_alike():
    assert scored(Ngrams.count(Counter(), AB), ["", "ba"]) == pytest.approx([-log(3), -log(27)])


def test_a_folder_gives_them_back_or_says_what_is_wrong(tmp_path):
    assert read_ngrams(tmp_path) is None
    write_ngrams(tmp_path / NGRAMS_FILE, vars(Ngrams.count(LABELS, AB)))
    assert scored(Ngrams(**read_ngrams(tmp_path)), ["abb"]) == pytest.approx(witten_bell("abb"))
    save_file({}, tmp_path / NGRAMS_FILE, {"format_version": "2"})
    with pytest.raises(InputError, match="format_version is 2"):
        read_ngrams(tmp_path)
    (tmp_path / NGRAMS_FILE).write_text("text")
    with pytest.raises(InputError, match="is damaged"):
        read_ngrams(tmp_path)
