"""CoNLL's and DUDE's files, through the commands."""

import csv
import json
import os
from pathlib import Path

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


def test_other_formats_refuse_min_anls():
    write("rows.csv", "confidence,correct\n0.5,1\n")
    with pytest.raises(InputError, match="--min-anls"):
        read_predictions("rows.csv", min_anls=0.5)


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
