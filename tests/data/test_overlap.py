"""Samples that reappear in a test set."""

import cv2
import numpy as np
import pytest

from seqcal.data.images import encode
from seqcal.data.lmdb_tree import LmdbTree
from seqcal.data.overlap import MOST_ALIGNED, Overlap
from seqcal.data.source import Sample
from seqcal.text import Alphabet

BOX = np.s_[25:85, 20:215]


def photograph(word="Market", ground=(150, 170, 200), ink=(90, 30, 20)):
    pixels = np.full((110, 240, 3), ground, np.uint8)
    cv2.putText(pixels, word, (30, 72), cv2.FONT_HERSHEY_SIMPLEX, 1.7, ink, 4)
    return cv2.GaussianBlur(pixels, (5, 5), 0)


def sample(pixels, label="market"):
    return Sample("set/1", "set", label, encode(pixels, jpeg_quality=90))


@pytest.fixture
def tested():
    return Overlap([sample(photograph(ground=(0, 90, 0))[BOX]), sample(photograph()[BOX])])


@pytest.mark.parametrize(
    "box",
    [BOX, np.s_[28:88, 25:220], np.s_[20:90, 12:225], np.s_[30:80, 26:208]],
    ids=["same", "shifted", "looser", "tighter"],
)
def test_a_fresh_crop_of_a_tested_photograph_is_found(tested, box):
    assert sample(photograph()[box]) in tested


def test_a_fresh_crop_is_found_behind_more_like_it_than_are_aligned():
    words = [f"MARK{number}" for number in range(2 * MOST_ALIGNED)]
    tested = Overlap(sample(photograph(word)[BOX]) for word in (*words, "Market"))
    assert sample(photograph()[28:88, 25:220]) in tested


def test_a_smaller_copy_is_found(tested):
    assert sample(cv2.resize(photograph()[BOX], (98, 30), interpolation=cv2.INTER_AREA)) in tested


@pytest.mark.parametrize(
    "other",
    [{"word": "MARKET"}, {"ground": (200, 170, 150)}, {"ink": (20, 120, 120)}],
    ids=["capitals", "ground", "ink"],
)
def test_the_same_word_on_another_sign_is_kept(tested, other):
    assert sample(photograph(**other)[BOX]) not in tested


def test_another_label_is_kept(tested):
    assert sample(photograph()[BOX], "marker") not in tested


def test_a_picture_with_nothing_to_align_matches_only_itself(tested):
    blank = sample(np.full((1, 1, 3), (145, 155, 180), np.uint8))
    assert blank not in tested
    assert blank in Overlap([blank])


def test_ic03_words_are_found_in_ic13_and_not_in_an_unrelated_set(real_data, read):
    def samples(path):
        raw = read(LmdbTree(path=f"english/{path}"), real_data)
        return [s._replace(label=Alphabet().normalize(s.label)) for s in raw]

    ic03 = samples("validation/IC03")
    ic13, iiit5k = (Overlap(samples(f"evaluation/{n}")) for n in ("IC13_1015", "IIIT5k_3000"))
    assert 140 <= sum(word in ic13 for word in ic03) <= 160
    assert not any(word in iiit5k for word in ic03)
