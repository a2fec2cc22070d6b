"""CoNLL's and DUDE's files, through the commands."""

import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from seqcal import InputError, read_predictions
from seqcal.cli.main import app


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, *more):
    result = CliRunner().invoke(app, [*command.split(), *map(str, more)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def write(name, content):
    text = content if isinstance(content, str) else json.dumps(content)
    Path(name).write_text(text, "utf-8")


def test_tags_are_calibrated_and_applied_by_field():
    sentence = "Ann B-PER 0.9\nLee I-PER 0.8\nof O 1\nRome B-LOC 0.99\nBo O 1\n\n"
    truth = "Ann NNP B-PER\nLee NNP I-PER\nof IN O\nRome NNP B-ORG\nBo NNP B-PER\n\t\n"
    write("tags.conll", 150 * sentence)
    write("truth.txt", "-DOCSTART- -X- O\n\n" + 150 * truth)
    options = "tags.conll --references truth.txt --by field --max-error 0.1"
    fitted = run(f"calibrate {options} --out fields.json")
    assert "1 of 2 fields" in fitted.stdout and "PER 150 of 300" in fitted.stderr
    certificates = json.loads(run(f"calibrate {options} --out fields.json --json").stdout)["fields"]
    assert certificates["PER"]["certificate"]["level"] == 0.95

    write("new.conll", sentence + "May S-DATE 1\n")
    applied = run("apply fields.json new.conll --out scored.csv")
    assert "'DATE' had no labels" in applied.stderr
    rows = csv.DictReader(Path("scored.csv").read_text().splitlines())
    assert [(row["field"], row["prediction"], row["decision"]) for row in rows] == [
        ("PER", "Ann Lee", "accept"),
        ("LOC", "Rome", "review"),
        ("DATE", "May", "review"),
    ]
    assert "1 of 2 fields" in run(f"audit {options} --out page.html").stdout


def test_a_plain_table_is_calibrated_by_any_column():
    write("rows.csv", "kind,confidence,correct\n" + 200 * "date,0.6,1\ntotal,0.9,0\n")
    run("calibrate rows.csv --by kind --max-error 0.05 --out fields.json")
    counts = json.loads(run("apply fields.json rows.csv --out scored.csv --json").stdout)
    accepted = {name: each["accepted"] for name, each in counts["slices"]["kind"].items()}
    assert accepted == {"date": 200, "total": 0}


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("a B-x 1\nc O 1\n", "line 2 has 'c', and truth.conll, line 2 'b'"),
        ("a B-x 1\n\nb O 1\n", "truth.conll, line 2: 'b' has no match"),
        ("a B-x 1\nb O 1\n\nc O 1\n", "tags.conll, line 4: 'c' has no match"),
        ("a B-x\n", "line 1: it must hold a word, its tag and a confidence"),
        ("a B-x 95\n", "line 1: 95 is not a confidence"),
        ("a z\tB-x\t1\n", "line 1 has 'a z'"),
        ("\n", "the file is empty"),
        ("a x 1\n", "line 1: 'x' is not a tag"),
    ],
)
def test_bad_tags_are_refused(tags, message):
    write("tags.conll", tags)
    write("truth.conll", "a B-x\nb O\n")
    with pytest.raises(InputError, match=message):
        read_predictions("tags.conll", references="truth.conll")


def question(name, answers, kind):
    return {"questionId": name, "answers": answers, "answer_type": kind, "docId": name}


def answer(name, answers, confidence):
    return {"questionId": name, "answers": answers, "answers_confidence": confidence}


TRUTH = {
    "data": [
        question("list", ["aa", "bb"], "list/extractive"),
        question("either", ["aa", "bb"], "extractive"),
        question("none", [], "not-answerable"),
        question("blank", [""], "not answerable"),
        question("skipped", ["aa"], "abstractive"),
    ]
}


def test_a_submission_is_judged_by_the_type_of_each_question():
    write("truth.json", TRUTH)
    answers = [answer("blank", ["x"], 0.1), answer("none", [""], [0.2]), answer("odd", [], 1)]
    write("ours.json", [*answers, answer("list", ["bb"], [0.3, 1]), answer("either", "bb", 0.4)])
    found = read_predictions("ours.json", references="truth.json")
    assert found.anls.tolist() == [0, 1, 0.5, 1] and found.missed == 1
    assert found.confidence.tolist() == [0.1, 0.2, 0.3, 0.4]
    for said in ("'odd'", "'skipped'", "ANLS is 50.00%", "the first is read"):
        assert said in " ".join(found.notes)

    options = "ours.json --references truth.json --slice answer_type"
    result = json.loads(run(f"evaluate {options} --min-anls 0.6 --json").stdout)
    assert result["metrics"]["accuracy"]["value"] == 0.5
    assert result["slices"]["answer_type"]["not-answerable"]["n"] == 2
    assert "62.50" in run(f"evaluate {options}").stdout
    run(f"calibrate {options} --out fit.json")
    assert "5 items" in run("apply fit.json ours.json --out scored.csv").stdout


@pytest.mark.parametrize(
    ("submission", "message"),
    [
        ([answer("none", [], None)], "question 1, 'answers_confidence': the confidence is missing"),
        ([answer("none", [], [])], "the confidence is missing"),
        ([answer("none", [7], 1)], "question 1, 'answers': .* neither a text"),
        ([answer("none", [], 1)] * 2, "question 2: 'none' has been read already"),
        ([answer("other", [], 1)], "it has no 'questionId' of ours.json"),
        ({"dataset_name": "DUDE Dataset", **TRUTH}, "the second with --references"),
    ],
)
def test_bad_submissions_are_refused(submission, message):
    write("truth.json", TRUTH)
    write("ours.json", submission)
    with pytest.raises(InputError, match=message):
        read_predictions("ours.json", references="truth.json")


def test_questions_may_be_numbered():
    write("truth.json", {"data": [question(7, ["aa"], "extractive")]})
    write("ours.json", [answer("7", ["aa"], 1)])
    assert read_predictions("ours.json", references="truth.json").anls.tolist() == [1]


def test_a_plain_table_is_judged_by_anls():
    rows = ["a,0.9,1994,1894", "b,0.8,ROME,Rome", "c,0.4,,", "d,0.3,x,", "e,0.2,y,['y']"]
    write("rows.csv", "id,confidence,prediction,reference,correct\n" + ",0\n".join([*rows, ""]))
    for references in (None, "rows.csv"):
        found = read_predictions("rows.csv", references=references, min_anls=0.8)
        assert found.anls.tolist() == [0.75, 1, 1, 0, 0]
        assert found.correct.tolist() == [False, True, True, False, False]
        assert "['y'] is compared as one text" in " ".join(found.notes)
    result = json.loads(run("evaluate rows.csv --min-anls 0.5 --json").stdout)["metrics"]
    assert [result[name]["value"] for name in ("anls", "accuracy")] == pytest.approx([0.55, 0.6])
    run("audit rows.csv --min-anls 0.5 --out page.html")
    assert "ANLS" in Path("page.html").read_text("utf-8")


def test_generated_answers_in_an_archive_are_judged_by_anls():
    logits = 5 * np.eye(3)[[[1, 2, 0], [1, 0, 0]]]
    arrays = {"alphabet": ["", "a", "b"], "references": ["AA", "b"], "correct": [0, 1]}
    np.savez("steps.npz", logits=logits, end=0, **arrays)
    found = read_predictions("steps.npz", min_anls=0.5)
    assert found.anls.tolist() == [0.5, 0] and found.evidence.kind == "steps"


def test_anls_is_refused_without_texts():
    write("rows.csv", "confidence,correct\n0.5,1\n")
    np.savez("classes.npz", logits=[[0, 3]], labels=[1])
    for name, message in (("rows.csv", "no column 'prediction'"), ("classes.npz", "as texts")):
        with pytest.raises(InputError, match=message):
            read_predictions(name, min_anls=0.5)


TAGGER = {
    "logits": np.log([[[1, 8, 1], [1, 1, 3]], [[1, 1, 1], [1, 2, 1]], [[8, 1, 1], [1, 1, 1]]]),
    "word_ids": [[0, 1], [-1, 0], [1, -1]],
    "window_counts": [1, 2],
    "alphabet": ["O", "B-PER", "I-PER"],
    "words": ["Ann", "Lee", "Bo", "ran"],
    "word_counts": [2, 2],
    "references": ["B-PER", "I-PER", "O", "B-PER"],
    "source": ["mail", "scan"],
}
ANSWERS = {
    "start_logits": np.log([[9, 3, 1], [9, 1, 2]]),
    "end_logits": np.log([[9, 2, 1], [9, 1, 2]]),
    "offsets": [[[0, 0], [0, 3], [4, 7]]] * 2,
    "in_context": [[False, True, True]] * 2,
    "contexts": ["Ann Lee", "Old Rio"],
    "references": [["Bo", "Anne"], ["", ""]],
    "source": ["mail", "scan"],
}


def test_a_taggers_logits_are_read_from_an_archive():
    np.savez("tagger.npz", **TAGGER)
    found = read_predictions("tagger.npz", categories=["source"])
    assert found.confidence == pytest.approx([0.8 * 0.6, 0.5])
    assert found.correct.tolist() == [True, False] and found.missed == 1
    assert found.slices("source")["scan"].confidence == pytest.approx([0.5])
    run("calibrate tagger.npz --by field --out fields.json")
    assert "2 items" in run("apply fields.json tagger.npz --out scored.csv").stdout
    np.savez("blank.npz", **TAGGER | {"logits": np.tile([5, 0, 0], (3, 2, 1))})
    assert "0 items" in run("apply fields.json blank.npz --slice source --out scored.csv").stdout


def test_start_and_end_logits_are_read_from_an_archive():
    np.savez("answers.npz", **ANSWERS)
    found = read_predictions("answers.npz")
    assert found.texts.tolist() == ["Ann", "Rio"] and found.anls.tolist() == [0.75, 0]
    assert found.confidence == pytest.approx([6 / 10, 4 / 7])
    run("calibrate answers.npz --slice source --out fit.json")
    assert "2 items" in run("apply fit.json answers.npz --out scored.csv").stdout
    np.savez("answers.npz", **ANSWERS, no_answer=0)
    assert read_predictions("answers.npz").anls.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (TAGGER | {"word_counts": [2, 1]}, "sum to the 4 entries of 'words'"),
        (TAGGER | {"window_counts": [1, 1, 1]}, "windows of 3 texts, and there are 2"),
        (TAGGER | {"references": [1, 2, 0, 1]}, "'1' is not a tag"),
        (TAGGER | {"subwords": "mean"}, "subwords is 'mean'"),
        (ANSWERS | {"references": [1994, 7]}, "'references' must list texts"),
        (ANSWERS | {"references": ["a"]}, "one entry for each of the 2 answers"),
        (ANSWERS | {"contexts": ["Ann Lee", "Rio"]}, "question 2: offsets holds"),
        (ANSWERS | {"no_answer": True}, "not true or false"),
        (ANSWERS | dict.fromkeys(["start_logits", "end_logits"], np.eye(3)[:2]), "after a softmax"),
    ],
)
def test_bad_archives_are_refused(arrays, message):
    np.savez("bad.npz", **arrays)
    with pytest.raises(InputError, match=f"bad.npz: .*{message}"):
        read_predictions("bad.npz")


@pytest.mark.parametrize("by", ["", "--by field"])
def test_a_page_without_entities_gives_a_table_without_rows(by):
    write("tags.conll", "Ann B-PER 0.9\n")
    write("truth.conll", "Ann B-PER\n")
    write("new.conll", "Dear O 0.9\n")
    run(f"calibrate tags.conll --references truth.conll {by} --out fit.json")
    assert "0 items" in run("apply fit.json new.conll --out scored.csv").stdout
    (header,) = csv.reader(Path("scored.csv").read_text().splitlines())
    assert header[-3:] == ["confidence", "calibrated_confidence", "decision"]


@pytest.mark.parametrize("between", ["\ufeff\n", "-DOCSTART- O 1\n"])
def test_no_entity_runs_across_joined_files(between):
    write("tags.conll", f"Ann B-PER 0.9\n{between}Lee I-PER 0.8\n")
    assert read_predictions("tags.conll", labelled=False).confidence.tolist() == [0.9, 0.8]


@pytest.mark.skipif("SEQCAL_DATA" not in os.environ, reason="needs SEQCAL_DATA")
@pytest.mark.parametrize(("name", "score"), [("perfect", 1.0), ("imperfect", 0.765946)])
def test_dudes_demos(name, score):
    folder = Path(os.environ["SEQCAL_DATA"], "documents/dude")
    submission = folder / f"submissions/DUDE_demo_submission_{name}.json"
    printed = run("evaluate --json", submission, "--references", folder / "gt/DUDE_demo_gt.json")
    assert json.loads(printed.stdout)["metrics"]["anls"]["value"] == pytest.approx(score, abs=5e-7)


@pytest.mark.parametrize("name", ["audit_wnut17.py", "audit_xquad.py"])
def test_the_manual_shows_the_examples_as_they_are(name):
    root = Path(__file__).parents[2]
    example = (root / "examples" / name).read_text("utf-8")
    assert f"```python\n{example}```" in (root / "docs/documents.md").read_text("utf-8")
