"""`seqcal calibrate`, and `seqcal apply` of what it saved."""

import csv
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import roc_auc_score

from seqcal import Calibration, read_predictions
from seqcal.errors import InputError


def write(name, **columns):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def read(name, **dialect):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))


@pytest.fixture
def fitted(seqcal):
    """A model that is always right at 0.9, and right half the time at 0.8."""
    write("old.csv", confidence=[0.9, 0.9, 0.8, 0.8] * 500, correct=[1, 1, 1, 0] * 500)
    return json.loads(seqcal("calibrate", "old.csv", "--out", "c.json", "--json").stdout)


@pytest.fixture
def apply(seqcal, fitted):
    return lambda file, *options, out="s.csv": seqcal(
        "apply", "c.json", file, "--out", out, *options
    )


def test_new_items_get_their_true_accuracy_and_a_decision(apply, fitted):
    assert fitted["certificate"]["threshold"] == 0.9
    write("new.csv", code=["007", "NA"], confidence=["0.90", "0.8"], kind="ab")
    summary = json.loads(apply("new.csv", "--json", "--slice", "kind").stdout)
    sure, unsure = read("s.csv")
    assert list(sure) == ["code", "confidence", "kind", "calibrated_confidence", "decision"]
    assert [sure[key] for key in ("code", "confidence", "decision")] == ["007", "0.90", "accept"]
    assert (unsure["code"], unsure["decision"]) == ("NA", "review")
    assert float(sure["calibrated_confidence"]) > 0.98
    assert float(unsure["calibrated_confidence"]) == pytest.approx(0.5, abs=0.05)
    assert (summary["accepted"], summary["slices"]["kind"]["b"]) == (1, {"n": 1, "accepted": 0})


def test_decisions_stay_with_their_rows_over_many_batches(apply):
    sure = np.random.default_rng(0).random(150_000) < 0.5
    pq.write_table(pa.table({"sure": sure, "confidence": np.where(sure, 0.9, 0.8)}), "new.parquet")
    assert apply("new.parquet", out="s.parquet").stderr == ""
    scored = pq.read_table("s.parquet")
    assert np.array_equal(np.asarray(scored["decision"]) == "accept", sure)
    assert np.array_equal(scored["sure"], sure)
    apply("new.parquet")
    assert [row["decision"] == "accept" for row in read("s.csv")] == sure.tolist()


def test_drift_is_a_warning_beside_the_json(apply):
    write("new.csv", confidence=[0.5] * 500)
    result = apply("new.csv", "--json")
    assert json.loads(result.stdout)["drift"]["drifted"]
    assert result.stderr.startswith("warning: These scores have drifted")


@pytest.mark.parametrize(("out", "separator"), [("s.csv", ","), ("s.tsv", "\t")])
def test_no_cell_is_a_formula_and_numbers_stay_numbers(apply, out, separator):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=x", "-1+1"]
    harmless = ["-0.5", "+31", "-1,5", "a=b", "'tis", 'a,"b"\nc\td', ""]
    write("new.csv", **{"=text": formulas + harmless, "confidence": [0.9] * 13})
    apply("new.csv", out=out)
    texts = [row["'=text"] for row in read(out, delimiter=separator)]
    assert texts == ["'" + text for text in formulas] + harmless
    apply("new.csv", out="s.parquet")
    assert pq.read_table("s.parquet")["=text"].to_pylist() == formulas + harmless


def test_columns_of_any_type_reach_a_csv(apply):
    columns = {"box": [[1, 2]], "kind": pa.array(["=x"]).dictionary_encode(), "none": [None]}
    pq.write_table(pa.table({**columns, "confidence": [0.9]}), "new.parquet")
    apply("new.parquet")
    assert list(read("s.csv")[0].values())[:3] == ["[1, 2]", "'=x", ""]


def test_a_taken_column_name_needs_a_prefix_and_spoils_no_file(apply):
    write("new.csv", confidence=[0.9], Decision=["mine"])
    Path("s.csv").write_text("earlier")
    before = set(Path().iterdir())
    with pytest.raises(InputError, match=r"new.csv: it has a column 'decision'.*--prefix"):
        apply("new.csv")
    assert (Path("s.csv").read_text(), set(Path().iterdir())) == ("earlier", before)
    apply("new.csv", "--prefix", "new_")
    assert read("s.csv")[0].items() >= {("Decision", "mine"), ("new_decision", "accept")}


@pytest.mark.parametrize(
    "command",
    [
        "apply c.json old.csv --out old.csv",
        "apply c.json link.csv --out old.csv",
        "apply c.json old.csv --out c.json",
        "apply c.json . --out old.csv",
        "calibrate old.csv --out old.csv",
        "calibrate x.csv --references old.csv --out old.csv",
        "audit x.csv old.csv --out link.csv",
    ],
)
def test_no_command_overwrites_its_input(seqcal, command):
    for name in ("old.csv", "c.json"):
        Path(name).write_text("precious")
    Path("link.csv").hardlink_to("old.csv")
    with pytest.raises(InputError, match="is an input"):
        seqcal(*command.split())


def test_without_a_threshold_everything_is_reviewed(seqcal):
    write("few.csv", confidence=[0.9] * 50, correct=[1] * 50)
    assert "more labels" in seqcal("calibrate", "few.csv", "--out", "c.json").stdout
    assert "no certified threshold" in seqcal("apply", "c.json", "few.csv", "--out", "s.csv").stderr
    assert {row["decision"] for row in read("s.csv")} == {"review"}


def test_the_audit_names_its_files_and_certifies_what_calibrate_does(seqcal, fitted):
    Path("run2").mkdir()
    write("run2/old.csv", confidence=[0.9, 0.8], correct=[1, 0])
    shown = seqcal("audit", "old.csv", "run2/old.csv", "--out", "a.html").stdout
    assert f"{Path.cwd().name}/old.csv" in shown and "run2/old.csv" in shown
    assert f"accepts {fitted['certificate']['coverage']:.1%}" in shown
    assert "at least <code>0.9</code>" in Path("a.html").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="given twice"):
        seqcal("audit", "old.csv", "./old.csv", "--out", "a.html")


def test_apply_finds_the_features_that_were_fitted_on(seqcal):
    write("t.csv", confidence=[0.5] * 1000, blur=[0, 1] * 500, correct=[1, 0] * 500)
    seqcal("calibrate", "t.csv", "--out", "c.json", "--feature", "blur", "--max-error", "0.05")
    seqcal("apply", "c.json", "t.csv", "--out", "s.csv")
    decisions = {(row["blur"], row["decision"]) for row in read("s.csv")}
    assert decisions == {("0", "accept"), ("1", "review")}


def test_logits_get_their_temperature_back_and_keep_their_score(seqcal):
    random = np.random.default_rng(0)
    true = 2 * random.normal(size=(4000, 4))
    np.savez("old.npz", logits=3 * true, labels=(true + random.gumbel(size=true.shape)).argmax(1))
    np.savez("new.npz", logits=3 * np.log([[0.1, 0.7, 0.1, 0.1]]), alphabet=list("abcd"))
    seqcal("calibrate", "old.npz", "--out", "c.json", "--use", "temperature")
    seqcal("apply", "c.json", "new.npz", "--out", "s.csv")
    [row] = read("s.csv")
    assert row["prediction"] == "b"
    assert float(row["calibrated_confidence"]) == pytest.approx(0.7, abs=0.03)

    seqcal("calibrate", "old.npz", "--out", "c.json", "--score", "margin", "--use", "none")
    seqcal("apply", "c.json", "new.npz", "--out", "s.csv")
    assert float(read("s.csv")[0]["calibrated_confidence"]) == pytest.approx(342 / 346)
    with pytest.raises(InputError, match="is for the score 'margin'"):
        seqcal("apply", "c.json", "new.npz", "--out", "s.csv", "--score", "entropy")


def write_whisper(name, *, words=True):
    said = [dict(word=word, start=0, end=1, probability=0.5) for word in "ab" if words]
    segment = dict(text="a b", start=0, end=1, avg_logprob=-0.1, words=said)
    Path(name).write_text(json.dumps({"segments": [segment]}))


@pytest.mark.parametrize("by", [[], ["--by", "recording"]])
def test_the_unit_is_remembered_and_any_other_score_refused(seqcal, by):
    write_whisper("u.json")
    write_whisper("untimed.json", words=False)
    Path("u.ctm").write_text("u A 0 1 a 0.5")
    Path("text").write_text("u a b")
    seqcal("calibrate", "u.json", "--references", "text", "--unit", "page", "--out", "c.json", *by)
    seqcal("apply", "c.json", "u.json", "--out", "s.csv")
    assert [(row["prediction"], row["confidence"]) for row in read("s.csv")] == [("a b", "0.25")]
    for other in ("u.json --unit word", "u.json --score mean", "untimed.json", "u.ctm"):
        with pytest.raises(InputError, match="is for whisper output by --unit whole, from word"):
            seqcal("apply", "c.json", *other.split(), "--out", "s.csv")
    write("t.csv", confidence=[0.25], recording=["u"])
    seqcal("apply", "c.json", "t.csv", "--out", "s.csv")


def test_the_column_and_its_scale_are_remembered(seqcal):
    write("t.csv", confidence=[0.1, 0.1], raw=[0, 1], correct=[0, 1])
    seqcal("calibrate", "t.csv", "--confidence", "raw", "--scale", "logit", "--out", "c.json")

    def applied(*options):
        seqcal("apply", "c.json", "t.csv", "--out", "s.csv", *options)
        return [float(row["calibrated_confidence"]) for row in read("s.csv")]

    assert applied() == pytest.approx([0.5, 1 / (1 + np.exp(-1))])
    assert applied("--confidence", "confidence", "--scale", "probability") == [0.1, 0.1]
    with pytest.raises(InputError, match="was fitted with --confidence raw"):
        Calibration.load("c.json").apply(read_predictions("t.csv", scale="logit"))


def test_log_scores_above_0_rank_as_they_are_and_calibrate(seqcal):
    random = np.random.default_rng(0)
    for name in ("old.csv", "new.csv"):
        scores = random.normal(-2, 3, 4000)
        correct = random.random(4000) < 1 / (1 + np.exp(-3 - scores / 2))
        write(name, confidence=scores, correct=correct)
    with pytest.raises(InputError, match="For raw scores pass --scale logit"):
        seqcal("evaluate", "new.csv", "--scale", "log")
    seqcal("calibrate", "old.csv", "--scale", "logit", "--out", "c.json")
    seqcal("apply", "c.json", "new.csv", "--out", "s.csv")
    before, after = (
        json.loads(seqcal("evaluate", "s.csv", "--json", *options).stdout)["metrics"]
        for options in (["--scale", "logit"], ["--confidence", "calibrated_confidence"])
    )
    assert before["auroc"]["value"] == pytest.approx(roc_auc_score(correct, scores))
    assert before["ece"]["value"] > 0.5 and after["ece"]["value"] < 0.03
