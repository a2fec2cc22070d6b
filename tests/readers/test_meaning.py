"""What the cells of a table mean, whatever its format."""

import pytest

TEXTS = "confidence,prediction,reference\n"
BOTH = "confidence,prediction,reference,correct\n0.5,Cat,cat,0\n0.5,a,b,1\n"


@pytest.mark.parametrize(
    ("prediction", "reference", "as_written", "normalized"),
    [
        ("007", "7", False, False),
        ("1e5", "100000", False, False),
        ("NA", "null", False, False),
        ("", "NA", False, False),
        ("", "", True, True),
        ("a\u00a0b", "a b", True, True),
        (" cat ", "cat", True, True),
        ("caf\u00e9", "cafe\u0301", True, True),
        ("Café!", "cafe", False, True),
        ("New York", "ＮＥＷＹＯＲＫ", False, True),
        ("МИР", "мир", False, True),
        ("臺灣 Ａ", "台湾a", False, True),
        ("第1章", "第1节", False, False),
        ("が", "か", False, False),
        ("कि", "का", False, False),
        ("", "?", False, False),
    ],
)
def test_texts_are_compared_as_text(read, prediction, reference, as_written, normalized):
    content = f"{TEXTS}0.5,{prediction},{reference}\n"
    assert read(content).correct.tolist() == [as_written]
    assert read(content, normalize=True).correct.tolist() == [normalized]


def test_empty_references_are_pointed_out(read):
    (note,) = read(TEXTS + "0.5,a,a\n0.5,b,\n0.5,c,\n").notes
    assert "row 3, column 'reference': the reference is empty (2 in all)" in note


def test_outcomes_have_several_spellings(read):
    spellings = ["1", "TRUE", " Yes", "1.0", "0", "False", "no", "0.0"]
    found = read("confidence,correct\n" + "".join(f"0.5,{each}\n" for each in spellings))
    assert found.correct.tolist() == [True] * 4 + [False] * 4


def test_rounding_past_one_is_one(read):
    assert read("confidence,correct\n1.0000001,1\n").confidence.tolist() == [1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0.5,1\n,1", "row 3, column 'confidence': the confidence is missing"),
        ("0.5,1\nNaN,1", "row 3, column 'confidence': the confidence is missing"),
        ("0.5,1\nNA,1", "row 3, column 'confidence': 'NA' is not a number"),
        ("0.5,1\ninf,1", "row 3, column 'confidence': inf is not a probability"),
        ("0.9,1\n96,1\n30,0", "never guessed: if the column is in percent, pass --scale percent"),
        ("0,1\n-2.3,0", "never guessed: if the column is a logarithm, pass --scale log"),
        ("-3,1\n1.5,0", "a logarithm or a raw score"),
        ("0.5,1\n0.5,", "row 3, column 'correct': the outcome is missing"),
        ("0.5,0.8", "row 2, column 'correct': '0.8' is not an outcome"),
    ],
)
def test_an_unclear_value_is_refused(refusal, rows, message):
    assert message in refusal("confidence,correct\n" + rows)


def test_the_outcome_column_decides_unless_an_option_asks_for_the_texts(read):
    assert read(BOTH).correct.tolist() == [False, True]
    assert read(BOTH, normalize=True).correct.tolist() == [True, False]
    assert read(BOTH, columns={"reference": "reference"}).correct.tolist() == [False, False]


def test_columns_can_have_other_names(read):
    names = {"confidence": "score", "prediction": "ocr", "reference": "Truth"}
    found = read("Run 3,a,b\nScore,OCR,truth\n0.5,a,a\n0.25,a,b\n", columns=names)
    assert (found.confidence.tolist(), found.correct.tolist()) == ([0.5, 0.25], [True, False])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("confidence,label\n1,1", {}, "no column 'correct', nor 'prediction' and 'reference'"),
        ("confidence,prediction\n1,1", {}, "no column 'reference'. Name the one to use with --ref"),
        ("confidence,correct\n1,1", {"normalize": True}, "'prediction' for --normalize"),
        (BOTH, {"columns": {"correct": "ok"}}, "no column 'ok'"),
        (BOTH, {"columns": {"correct": "correct"}, "normalize": True}, "can't go with"),
        (BOTH, {"columns": {"reference": "prediction"}}, "'prediction' can't be compared with"),
        (BOTH, {"categories": ["page"]}, "no column 'page'. Its columns: 'confidence', "),
    ],
)
def test_columns_that_cannot_serve_are_refused(refusal, content, options, message):
    assert message in refusal(content, **options)


def test_slices_join_one_text_stored_two_ways_and_point_out_look_alikes(read):
    kinds = ["\u00e9", " e\u0301 ", "", "Forms", "forms", "-1", "1"]
    rows = "".join(f"0.5,1,{kind}\n" for kind in kinds)
    found = read("confidence,correct,kind\n" + rows, categories=["kind"])
    sizes = {name: len(part.correct) for name, part in found.slices("kind").items()}
    assert sizes == {"": 1, "-1": 1, "1": 1, "Forms": 1, "forms": 1, "\u00e9": 2}
    assert "'Forms' and 'forms' are kept apart" in found.notes[0]


def test_slices_keep_their_names_across_batches(read):
    rows = "0.25,0,late\n" * 100_000 + "0.5,1,early\n" * 100_000
    slices = read("confidence,correct,kind\n" + rows, categories=["kind"]).slices("kind")
    sums = [(name, part.confidence.sum()) for name, part in slices.items()]
    assert sums == [("early", 50_000), ("late", 25_000)]


@pytest.mark.parametrize(
    ("scale", "cells", "expected"),
    [
        ("percent", ["96", "7 %", "0.5"], [0.96, 0.07, 0.005]),
        ("log", ["0", "-inf", "-0.6931471805599453"], [1, 0, 0.5]),
        ("log10", ["−1", "-2"], [0.1, 0.01]),
        ("logit", ["0", "-1000", "1.0986122886681098"], [0.5, 0, 0.75]),
    ],
)
def test_a_named_scale_is_converted(read, scale, cells, expected):
    found = read("confidence\n" + "\n".join(cells), labelled=False, scale=scale)
    assert found.confidence == pytest.approx(expected, abs=1e-15)


def test_fractions_read_as_percent_are_pointed_out(read):
    assert "leave out --scale" in read("confidence,correct\n0.9,1", scale="percent").notes[0]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("", "the number is missing"), ("inf", "not finite"), ("1,234", "decimals or thousands")],
)
def test_a_feature_must_be_a_clear_number(refusal, cell, message):
    assert message in refusal(f"confidence;correct;size\n1;1;{cell}", features=["size"])


def test_raw_scores_too_large_to_keep_their_order_are_pointed_out(read):
    [note] = read("confidence,correct\n50,1\n40,0\n3,0\n", scale="logit").notes
    assert "2 scores are too large for log-odds" in note
