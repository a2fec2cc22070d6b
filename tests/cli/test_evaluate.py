"""`seqcal evaluate` as its user sees it."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest

from seqcal.errors import InputError

TABLE = """confidence,prediction,reference,kind
0.6,cat,cat,word
0.6,Dog,dog,word
0.7,NA,NA,code
0.8,007,7,code
0.8,,1e5,code
0.9,fox,fox,word
"""


@pytest.fixture
def run(seqcal, tmp_path):
    def run(*options, table=TABLE):
        (tmp_path / "t.csv").write_text(table, encoding="utf-8")
        return seqcal("evaluate", "t.csv", *options)

    return run


def values(result):
    return {name: each["value"] for name, each in json.loads(result.stdout)["metrics"].items()}


def test_json_has_the_count_and_each_metric_with_its_interval(run):
    result = json.loads(run("--json", "--bins", "10").stdout)
    assert list(result) == ["n", "metrics"]
    assert result["n"] == 6
    assert result["metrics"]["ece"]["value"] == pytest.approx(11 / 30)
    assert result["metrics"]["aurc"]["value"] == pytest.approx(4 / 9)
    assert all(list(each) == ["value", "low", "high"] for each in result["metrics"].values())


@pytest.mark.parametrize(
    ("options", "metric", "value"),
    [
        (["--normalize"], "accuracy", 4 / 6),
        (["--bins", "1"], "ece", 4.4 / 6 - 0.5),
        (["--prediction", "kind"], "accuracy", 0),
        (["--reference", "kind", "--format", "csv"], "accuracy", 0),
    ],
)
def test_options_reach_the_result(run, options, metric, value):
    result = json.loads(run("--json", *options).stdout)
    assert result["metrics"][metric]["value"] == pytest.approx(value)


def test_notes_stay_out_of_the_json(run):
    result = run("--json", "--confidence", "p", "--correct", "ok", table="Run 3\np,ok\n0.5,1\n")
    assert json.loads(result.stdout)["metrics"]["mean_confidence"]["value"] == 0.5
    assert "the header is row 2" in result.stderr


def test_each_slice_is_measured_alone(run):
    slices = json.loads(run("--json", "--slice", "kind").stdout)["slices"]["kind"]
    found = {
        name: (each["n"], each["metrics"]["accuracy"]["value"]) for name, each in slices.items()
    }
    assert found == {"code": (3, 1 / 3), "word": (3, 2 / 3)}


def test_slicing_by_an_identifier_is_refused(run):
    table = "id,confidence,correct\n" + "".join(f"{row},0.5,1\n" for row in range(201))
    with pytest.raises(InputError, match="column 'id': it has 201 different values"):
        run("--slice", "id", table=table)


def test_the_table_is_in_percent_with_intervals_and_the_floor(run):
    shown = run("--bins", "10", "--slice", "kind").stdout
    assert re.search(r"Accuracy +50\.00 +18\.76-81\.24", shown)
    assert re.search(r"ECE +36\.67 +0\.00-", shown)
    assert re.search(r"code +3 +33\.33", shown)


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ("0.9,1\n0.6,0\n", "too few items to tell"),
        (("0.75,1\n" * 3 + "0.75,0\n") * 200, "matches accuracy"),
        ("0.9,1\n0.9,0\n" * 50, "is too high: it is off by 40.00 points"),
        ("0.1,1\n0.1,0\n" * 50, "is too low: it is off by 40.00 points"),
        ("0.1,1\n0.9,0\n" * 50, "too high at some levels and too low at others"),
        ("0.995,1\n" * 5000, "close to accuracy: it is off by 0.50 points"),
    ],
    ids=range(6),
)
def test_the_verdict_says_which_way_and_how_far(run, rows, verdict):
    assert verdict in run(table="confidence,correct\n" + rows).stdout


def test_json_stays_valid_where_a_metric_is_undefined_or_infinite(run):
    def refuse(constant):
        raise AssertionError(constant)

    for rows, name, expected in (("1,1\n", "auroc", None), ("1,0\n0,1\n", "nll", "Infinity")):
        shown = run("--json", table="confidence,correct\n" + rows).stdout
        assert json.loads(shown, parse_constant=refuse)["metrics"][name]["value"] == expected


@pytest.mark.parametrize(
    ("options", "value"),
    [
        (["--ece-p", "inf"], 0.8),
        (["--ece-range", "0.75", "1", "--bins", "1"], 2.5 / 3 - 1 / 3),
        (["--ece-proxy", "upper", "--bins", "1"], 0.5),
        (["--ece-proxy", "lower", "--ece-closed", "left", "--bins", "5"], (0.2 + 1.4) / 6),
        (["--ece-scheme", "equal_mass", "--bins", "2"], (0.1 + 1.5) / 6),
    ],
)
def test_ece_settings_add_a_metric_and_leave_the_standard_one(run, options, value):
    found = values(run("--json", "--bins", "10", *options))
    assert found["custom_ece"] == pytest.approx(value)
    bins = options[options.index("--bins") + 1] if "--bins" in options else "10"
    assert found["ece"] == values(run("--json", "--bins", bins))["ece"]


def test_answers_within_an_edit_distance_count_as_right(run):
    result = json.loads(run("--json", "--within-edits", "1", "--within-edits", "2").stdout)
    found = {n: each["metrics"]["accuracy"]["value"] for n, each in result["within_edits"].items()}
    assert found == {"1": 4 / 6, "2": 5 / 6}
    with pytest.raises(InputError, match="needs texts and references"):
        run("--within-edits", "1", table="confidence,correct\n0.5,1\n")


def test_out_of_distribution_items_need_no_labels(run, tmp_path):
    (tmp_path / "other.csv").write_text("confidence\n0.1\n0.7\n")
    found = values(run("--json", "--ood", "other.csv", "--slice", "kind"))
    assert found["ood_auroc"] == pytest.approx((6 + 3.5) / 12)


def test_groups_that_err_together_widen_the_interval(run):
    table = "page,confidence,correct\n" + "".join(f"{n},0.7,{n % 2}\n" * 50 for n in range(20))
    alone, paged = (
        json.loads(run("--json", *options, table=table).stdout)["metrics"]["accuracy"]
        for options in ([], ["--group", "page"])
    )
    assert alone["low"] > 0.46 and paged["low"] < 0.3


def test_class_logits_get_the_class_metrics(seqcal, tmp_path):
    np.savez(tmp_path / "t.npz", logits=np.log([[0.8, 0.2], [0.4, 0.6]]), labels=[0, 0])
    found = values(seqcal("evaluate", "t.npz", "--json"))
    assert found["class_nll"] == pytest.approx(-np.log(0.8 * 0.4) / 2)
    assert found["macro_f1"] == pytest.approx(1 / 3)
    margin = values(seqcal("evaluate", "t.npz", "--json", "--score", "margin"))
    assert margin["mean_confidence"] == pytest.approx(0.4)
    assert "Class NLL" in seqcal("evaluate", "t.npz").stdout


def test_the_users_text_is_shown_and_not_obeyed(run):
    table = "confidence,correct,[/b]\n0.5,1,[red]x\n0.5,1,:cat:\n0.5,1,\x1b[2J\n"
    shown = run("--slice", "[/b]", table=table).stdout
    assert all(text in shown for text in ("[/b]", "[red]x", ":cat:", r"\x1b[2J"))
    assert "\x1b[2J" not in shown


def test_it_runs_in_an_ascii_terminal_without_torch_or_snakemake(tmp_path):
    (path := tmp_path / "t.csv").write_text(TABLE.replace("word", "词"), encoding="utf-8")
    script = """
import sys
from seqcal.cli.main import app
assert not {"numpy", "pyarrow"} & set(sys.modules)
app(["evaluate", sys.argv[1], "--slice", "kind"], standalone_mode=False)
assert not {"torch", "snakemake", "scipy"} & set(sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, path],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert r"\u8bcd" in done.stdout
