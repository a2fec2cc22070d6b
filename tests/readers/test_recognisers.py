"""The files of Tesseract, PaddleOCR, Whisper and NIST, as each tool writes them."""

import json
import math
import shutil
import subprocess

import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from seqcal.errors import InputError
from seqcal.readers import read_predictions

TESSERACT = "level page_num block_num par_num line_num word_num left top width height conf text"


def tesseract(*pages):
    """Pages of lines of (text, conf). A word's box is 90 by 20, on a grid of 100 by 30."""
    rows = [TESSERACT.split()]
    for page, lines in enumerate(pages, 1):
        rows.append([1, page, 0, 0, 0, 0, 0, 0, 900, 900, -1, ""])
        for line, words in enumerate(lines):
            for at, (text, conf) in enumerate(words):
                box = [100 * at, 30 * line, 90, 20]
                rows.append([5, page, 1, 1, line + 1, at + 1, *box, conf, text])
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def segment(text, start, end, seek=0, logprob=-0.5, words=None):
    found = dict(seek=seek, start=start, end=end, text=text, avg_logprob=logprob, temperature=0)
    if words:
        found["words"] = [
            dict(word=f" {word}", start=start + at / 10, end=start + at / 10, probability=score)
            for at, (word, score) in enumerate(zip(text.split(), words, strict=True))
        ]
    return found


def whisper(*segments):
    return json.dumps({"text": "", "segments": segments, "language": "en"})


def ctm(words, name="u", channel="A"):
    return "".join(f"{name} {channel} {at} 0.5 {w} 0.5\n" for at, w in enumerate(words.split()))


def outcomes(found):
    return list(zip(found.texts, found.references, found.correct.tolist(), strict=True))


PAGE = tesseract([[('"007"', 90), ("NA", 80)], [("1e5", 50), ("tota1", 40), (" ", 95)]])


def test_tesseracts_words_stay_text_and_are_aligned_with_running_text(match):
    found = match({"p.tsv": PAGE}, {"truth.txt": '"007" NA\n100000 total\ndue today'})
    assert found.confidence.tolist() == [0.9, 0.8, 0.5, 0.4]
    assert outcomes(found) == [
        ('"007"', '"007"', True),
        ("NA", "NA", True),
        ("1e5", "100000", False),
        ("tota1", "total", False),
    ]
    assert found.missed == 2
    assert "is read as the text of 'p'" in found.notes[0]
    assert "no confidence, for 2 words" in found.notes[1]
    assert "accuracy is 33.33%" in found.notes[1]


@pytest.mark.parametrize(
    ("score", "expected"),
    [(None, 0.72), ("minimum", 0.8), ("mean", 0.85), ("geometric_mean", math.sqrt(0.72))],
)
def test_a_line_joins_its_words_confidences(read, score, expected):
    found = read(PAGE, "p.tsv", labelled=False, unit="line", score=score)
    assert found.confidence[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("truth", "correct", "missed"),
    [
        ("a b\nc d", [True, True], 0),
        ("a b c d", [True, True], 0),
        ("a b end\nc d", [False, True], 0),
        ("a b\nstart c d", [True, False], 0),
        ("a in b\nc d", [False, True], 0),
        ("a b\na lost line\nc d", [True, True], 1),
        ("a b end\nx d", [False, False], 0),
    ],
)
def test_a_line_answers_for_the_words_it_skipped(match, truth, correct, missed):
    page = tesseract([[("a", 90), ("b", 90)], [("c", 90), ("d", 90)], [("z", 90)]])
    found = match({"p.tsv": page}, {"p.txt": f"{truth}\nz"}, unit="line")
    assert (found.correct.tolist(), found.missed) == ([*correct, True], missed)


BOXES = [(0, 0, 92, 22, "b"), (100, 0, 92, 22, "b"), (0, 30, 90, 20, "###"), (0, 99, 90, 20, "z")]
BOX_FILES = {
    "truth.csv": "left,top,width,height,text\n" + "".join("%d,%d,%d,%d,%s\n" % b for b in BOXES),  # noqa: UP031
    "gt_p.txt": "".join(
        f"{x},{y},{x + w},{y},{x + w},{y + h},{x},{y + h},{text}\n" for x, y, w, h, text in BOXES
    ),
    "p.gt.txt": "".join(
        f"{x}.0\t{y}\t{x + w}\t{y}\t{x + w}\t{y + h}\t{x}\t{y + h}e0\t{t}\n"
        for x, y, w, h, t in BOXES
    ),
    "p.txt": "".join(f'{x}, {y}, {x + w}, {y + h}, "{text}"\n' for x, y, w, h, text in BOXES),
    "labels.txt": "scans/p.png\t"
    + json.dumps(
        [{"transcription": t, "points": [[x, y], [x + w, y + h]]} for x, y, w, h, t in BOXES]
    ),
}


@pytest.mark.parametrize("name", BOX_FILES)
def test_boxes_decide_which_reference_a_word_has(match, name):
    page = tesseract([[("a", 90), ("b", 90)], [("blot", 10), ("z", 20)]])
    found = match({"p.tsv": page}, {name: BOX_FILES[name]})
    assert outcomes(found) == [("a", "b", False), ("b", "b", True), ("z", "", False)]
    assert found.missed == 1
    assert "left out 1 word where the references say not to score" in found.notes[0]


@pytest.mark.parametrize(
    "references",
    [
        {"truth.txt": "1 a\n2 b\n3 x\n"},
        {"truth.txt": "a\fb\fx\f"},
        {"truth.csv": "id,reference\n3,x\n1,a\n2,b\n"},
        {"truth.csv": "id,page,reference\nscan.pdf,1,a\nscan.pdf,2,b\nscan.pdf,3,x\n"},
    ],
)
def test_pages_of_one_file_are_matched_by_number(match, references):
    found = match({"scan.tsv": tesseract([[("a", 90)]], [], [[("c", 0)]])}, references, unit="page")
    assert found.ids.tolist() == ["1", "3"]
    assert (found.confidence.tolist(), found.correct.tolist()) == ([0.9, 0], [True, False])
    assert found.missed == 1


def test_a_folder_of_pages_is_grouped_by_page(match):
    pages = {f"out/{n}.tsv": tesseract([[("a", 90), ("b", 50)]]) for n in range(12)}
    truth = {f"truth/{n}.gt.txt": "a c" for n in range(1, 14)}
    found = match(pages, truth)
    assert found.correct.tolist() == [True, False] * 11
    assert (found.group, len(set(found.groups())), found.missed) == ("page", 11, 4)
    assert "left out 1 page with no reference, such as '0'" in found.notes[0]
    assert "nothing at all was recognised in 2 pages, such as '12'" in found.notes[2]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_what_tesseract_itself_writes_is_read(tmp_path):
    image = Image.new("L", (700, 160), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 40)
    ImageDraw.Draw(image).text((20, 20), "Invoice number 007\nTotal due today", font=font)
    image.save(tmp_path / "p.png")
    subprocess.run(["tesseract", "p.png", "p", "tsv"], cwd=tmp_path, check=True)
    (tmp_path / "p.gt.txt").write_text("Invoice number 7\nTotal due today")
    found = read_predictions(tmp_path, references=tmp_path)
    assert found.correct.tolist() == [True, True, False, True, True, True]
    assert found.confidence.min() > 0.5


def test_paddleocrs_lines_keep_an_empty_text_but_make_up_no_score(match):
    lines = (
        'C:\\crops\\a 1.jpg\t"x\t0.9\n'
        "crops/b.jpg\t\t0.0\n"
        "crops/c.jpg\t\tnan\n"
        'crops/d.jpg\t{"Student": {"label": "007", "score": 0.5}, "Teacher": {"label": "7"}}\n'
    )
    found = match({"predicts.txt": lines}, {"gt.txt": 'a 1.jpg\t"x\nb.jpg\tb\nc.jpg\tc\nd\t007\n'})
    assert outcomes(found) == [('"x', '"x', True), ("", "b", False), ("007", "007", True)]
    assert (found.confidence.tolist(), found.missed) == ([0.9, 0, 0.5], 1)
    assert "only Student is read" in found.notes[0]


def test_paddleocrs_json_lines_cover_several_word_boxes(match):
    page = {
        "input_path": "/scans/p.pdf",
        "page_index": 1,
        "text_rec_score_thresh": 0.3,
        "rec_texts": ["total due", "today"],
        "rec_scores": [0.9, 0.8],
        "rec_polys": [[[0, 0], [200, 0], [200, 20], [0, 20]], [[0, 30], [200, 50]]],
    }
    crop = {"res": {"input_path": "c.png", "page_index": None, "rec_text": "x", "rec_score": 0.5}}
    truth = (
        "id,page,left,top,right,bottom,reference\np,2,110,0,200,20,due\np,2,0,0,90,20,total\n"
        "p,2,0,30,90,50,today\np,2,110,30,200,50,only\nc,,0,0,9,9,x\n"
    )
    files = {"out/p_1_res.json": json.dumps(page), "out/c_res.json": json.dumps(crop)}
    found = match(files, {"truth.csv": truth})
    assert found.references.tolist() == ["x", "total due", "today only"]
    assert found.correct.tolist() == [True, True, False]
    assert "dropped the lines that scored below 0.3" in found.notes[0]


def test_whispers_segments_of_one_window_are_one_group(match):
    segments = [segment(f" w{n}", n, n + 1, seek=n // 2, logprob=-(n // 2)) for n in range(20)]
    truth = "talk " + " ".join(f"w{n}" for n in range(19)) + " other"
    found = match({"talk.json": whisper(*segments)}, {"text": truth})
    assert found.confidence == pytest.approx([math.exp(-(n // 2)) for n in range(20)])
    assert found.correct.tolist() == [True] * 19 + [False]
    assert found.group == "window"
    assert found.categories["window"].codes[::2].tolist() == found.groups()[1::2].tolist()


def test_whispers_words_are_items_and_normalizing_ignores_where_spaces_fall(match):
    said = {"u.json": whisper(segment("A flour-fattened to day sauce.", 0, 2, words=[0.5] * 5))}
    truth = {"u.trn": "A FLOUR FATTENED TODAY SOURCE (u)"}
    assert match(said, truth).correct.tolist() == [True, False, False, False, False]
    truth = {"u.trn": "A FLOUR FATTENED TODAY SAUCE TOO (u)"}
    found = match(said, truth, normalize=True, features=["characters", "avg_logprob"])
    assert (found.correct.all(), found.missed) == (True, 1)
    assert found.evidence.features()["characters"].tolist() == [1, 14, 2, 3, 6]
    said = {"o/u.json": said["u.json"], "o/v.json": whisper(segment("b", 0, 1, words=[0.5]))}
    truth["u.trn"] += "\nB (v)"
    whole = match(said, truth, normalize=True, unit="utterance", distances=True)
    assert whole.distances.tolist() == [3, 0]


def test_merged_segments_keep_one_score_for_each_word(match):
    chunks = segment("a b", 0, 1, words=[0.9, 0.8]), segment("c", 30, 31, seek=3000, words=[0.5])
    said = {"o/u.json": whisper(*chunks), "o/v.json": whisper(chunks[0])}
    truth = {"text": "u a b c\nv a b"}
    words = match(said, truth)
    assert (words.texts.tolist(), words.confidence.tolist()) == (
        [*"abcab"],
        [0.9, 0.8, 0.5, 0.9, 0.8],
    )
    assert match(said, truth, unit="whole").confidence == pytest.approx([0.36, 0.72])


def test_lines_that_make_a_paragraph_multiply(read):
    page = json.dumps({"rec_texts": ["total due", "today"], "rec_scores": [0.9, 0.8]})
    found = read(page, "p.json", labelled=False, unit="whole")
    assert (found.texts[0].split(), *found.confidence) == (
        ["total", "due", "today"],
        pytest.approx(0.72),
    )


@pytest.mark.parametrize(
    ("normalize", "lines", "message"),
    [
        (False, 2, "no output matches it. It has 'b,' for 'b'"),
        (True, 3, "line 3: remove the comma"),
    ],
)
def test_a_comma_after_each_box_is_refused(match, normalize, lines, message):
    boxes = "".join(f"{line},\n" for line in BOX_FILES["gt_p.txt"].splitlines()[:lines])
    with pytest.raises(InputError, match=message):
        match({"p.tsv": tesseract([[("b", 90)]])}, {"gt_p.txt": boxes}, normalize=normalize)


def test_chinese_is_aligned_by_character_whatever_the_spaces(match):
    said = {"u.ctm": ctm("廣州 市房 地产 中借。")}
    truth = {"text": "u 广州市 房地产 中介"}
    assert match(said, truth).correct.tolist() == [False, True, True, False]
    assert match(said, truth, normalize=True).correct.tolist() == [True, True, True, False]


def test_a_no_break_space_leaves_one_score_for_each_word(match):
    said = whisper(dict(segment("", 0, 1), text="10\u00a0km on", words=[
        dict(word=" 10\u00a0km", start=0, end=1, probability=0.25),
        dict(word=" on", start=1, end=1, probability=0.5),
    ]))  # fmt: skip
    found = match({"u.json": said}, {"text": "u 10 km off"})
    assert (found.confidence.tolist(), found.correct.tolist()) == ([0.25, 0.5], [True, False])


STM = """;; LABEL "F" "Female" "Female talkers"
u A ann 0 1.9 <O,F> i { um / uh huh / @ } (well) see
u A bob 2.5 3.9 see you
u A gap 4 5 IGNORE_TIME_SEGMENT_IN_SCORING
u B cat 0 9 hello { there / { you / thou } all }
"""


@pytest.mark.parametrize("order", [1, -1])
def test_ctm_words_meet_the_stm_segment_of_their_time_and_channel(match, order):
    lines = (";; note\n" + ctm("i sea see you noise") + ctm("hello thou all", channel="B")).split(
        "\n"
    )
    truth = "\n".join(STM.split("\n")[::order])
    found = match({"o.ctm": "\n".join(lines[::order])}, {"r.stm": truth}, categories=["speaker"])
    right = {name: part.correct.tolist() for name, part in found.slices("speaker").items()}
    assert right == {"ann": [True, False], "bob": [True, True], "cat": [True] * 3}
    assert found.missed == 0


def test_a_deleted_word_does_not_make_its_neighbours_wrong(match):
    found = match({"o.ctm": ctm("b x")}, {"text": "u a b"})
    assert (found.correct.tolist(), found.missed) == ([True, False], 1)


def test_ctm_scores_outside_0_to_1_need_a_scale(read, refusal):
    lines = "7654 A 11.34 0.2 YES -6.763\n7654 A 13.30 0.5 CAN 2.806418\n"
    assert "line 1, column 'confidence': -6.763" in refusal(lines, "o.ctm", labelled=False)
    assert "--scale logit" in refusal(lines, "o.ctm", labelled=False, scale="log")
    found = read(lines, "o.ctm", labelled=False, scale="logit")
    assert found.confidence == pytest.approx([0.001154, 0.943022], abs=1e-6)


def test_unlabelled_outputs_give_rows_and_name_the_pages_with_none(read):
    found = read(tesseract([[("007", 90), ("b", 50)]], []), "s.tsv", labelled=False)
    assert found.correct is None
    assert next(found.rows()).to_pydict() == {
        "id": ["1:1", "1:2"],
        "prediction": ["007", "b"],
        "confidence": [0.9, 0.5],
    }
    assert "no confidence, for 1 page, such as '2'" in found.notes[0]


SAID, TRUTH = {"u.ctm": ctm("a b")}, {"text": "u a b"}
SEGMENTS = {"u.json": whisper(segment("a b", 0, 1))}


@pytest.mark.parametrize(
    ("outputs", "references", "options", "message"),
    [
        ({"u.ctm": "u A 0 1 a\n"}, TRUTH, {}, "line 1, column 'confidence': the confidence is mis"),
        ({"u.ctm": "u A 0 a 1\n"}, TRUTH, {}, "u.ctm, line 1, column 'confidence'"),
        ({"u.ctm": "u A x 1 a 1\n"}, TRUTH, {}, "u.ctm, line 1: 'x' is not a number"),
        ({"u.ctm": ";; none\n"}, TRUTH, {}, "there are no results"),
        ({"u.tsv": tesseract([[("a", -1)]])}, TRUTH, {}, "row 3, column 'conf': -1 is not a conf"),
        ({"u.tsv": PAGE + PAGE.split("\n", 1)[1]}, TRUTH, {}, "give their folder instead"),
        ({"u.tsv": PAGE}, TRUTH, {"scale": "percent"}, "--scale does not apply"),
        ({"u.tsv": tesseract([[("a", 9)]], [])}, TRUTH, {}, "has 2 pages or channels"),
        ({"o.txt": "u.jpg\ta\tnan\n"}, TRUTH, {}, "o.txt, line 1: the confidence is missing"),
        ({"o.txt": "u.jpg\ta\t1.7\n"}, TRUTH, {}, "1.7 is not a confidence from 0 to 1"),
        ({"o.txt": "u.jpg\ta\t1\n" * 2}, TRUTH, {}, "'u.jpg' has been read already"),
        ({"u.json": '{"rec_texts": ["a"]}'}, TRUTH, {}, "there is no 'rec_scores'"),
        ({"u.json": '{"segments": [{"text": "a"}]}'}, TRUTH, {}, "segment 1: there is no 'avg_"),
        ({"u.json": '{"segments": [{"te'}, TRUTH, {}, "u.json: not valid JSON"),
        ({"o/u.json": SEGMENTS["u.json"], "o/u.ctm": ""}, TRUTH, {}, "Pick with --format"),
        (SEGMENTS, TRUTH, {"unit": "word"}, "not all words have scores"),
        (SAID, TRUTH, {"unit": "line"}, "this format has no lines"),
        (SAID, TRUTH, {"unit": "wrod"}, "did you mean 'word'?"),
        (SAID, TRUTH, {"score": "mean"}, "a word here has none"),
        (SAID, TRUTH, {"categories": ["speaker"]}, "there is no category 'speaker'"),
        (SAID, TRUTH, {"features": ["durations"]}, "did you mean 'duration'?"),
        (SAID, {}, {}, "Give the answers with --references"),
        (SAID, {"r.trn": "a b (v)"}, {}, "It has 'v', for one, and the outputs have 'u'"),
        (SAID, {"text": "v a b\nw c d"}, {}, "none of its ids is an output's"),
        (SAID, {"r.trn": "a b"}, {}, "r.trn, line 1: a TRN line ends with its id"),
        (SAID, {"r.trn": "{ a / b (u)"}, {}, "r.trn, line 1: a '{' is not closed"),
        (SAID, {"r.stm": "u A s 2 1 a"}, {}, "before its start"),
        (SAID, {"text": "u a\nu b"}, {}, "'u' has several references"),
        (SAID, {"text": "u é".encode("latin-1")}, {}, "text, near"),
    ],
)
def test_a_fault_is_named(match, outputs, references, options, message):
    with pytest.raises(InputError) as error:
        match(outputs, references, **options)
    assert message in str(error.value)
