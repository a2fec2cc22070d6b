"""The rule by which labels are normalised."""

import pytest

from seqcal.text import Alphabet


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("JOE'S Bar-B-Q, 24/7", "joesbarbq247"),
        ("Café", "cafe"),
        ("Cafe\N{COMBINING ACUTE ACCENT}", "cafe"),
        ("ＡＢ１２", "ab12"),
        ("Straße", "strasse"),
        ("ﬁn", "fin"),
        ("New\N{NO-BREAK SPACE}York\0", "newyork"),
        ("!? 字", ""),
    ],
)
def test_english_labels_fold_to_small_letters_and_digits(text, label):
    assert Alphabet().normalize(text) == label
    assert Alphabet().normalize(label) == label


@pytest.mark.parametrize(
    ("symbols", "text", "label"),
    [("aAb", "AaBb", "Aabb"), ("eé", "éÉè", "éée"), ("中文a", "中文Ａ。", "中文a")],
)
def test_a_symbol_of_the_alphabet_is_never_folded(symbols, text, label):
    assert Alphabet(symbols).normalize(text) == label


def test_tokens_count_from_one_and_zero_writes_nothing():
    alphabet = Alphabet("abc")
    assert alphabet.classes == 4
    assert alphabet.encode("cab") == [3, 1, 2]
    assert alphabet.decode([3, 1, 2, 0, 0]) == "cab"


@pytest.mark.parametrize(
    ("symbols", "expected"),
    [("acefs", "cafess"), ("ACEFS", "CAFESS"), ("acefsCE", "CafEss"), ("acfsé", "caféss")],
)
def test_a_label_is_folded_into_whichever_case_the_alphabet_has(symbols, expected):
    assert Alphabet(symbols).normalize("Ca-fÉß") == expected


def test_a_transcript_keeps_its_words_apart_and_its_apostrophes_and_accents():
    alphabet = Alphabet("abcdefghijklmnopqrstuvwxyzé' ")
    assert alphabet.normalize("It’s a well-known\tcafe\u0301 — no?") == "it's a well known café no"
