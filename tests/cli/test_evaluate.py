"""`seqcal evaluate` as its user sees it."""

import json
import os
import re
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from seqcal.cli.evaluate import evaluate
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
def run(tmp_path):
    app = typer.Typer()
    app.command()(evaluate)

    def run(*options, table=TABLE):
        (path := tmp_path / "t.csv").write_text(table, encoding="utf-8")
        return CliRunner().invoke(
            app, [str(path), *options], catch_exceptions=False, env={"COLUMNS": "80"}
        )

    return run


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
    assert "ECE is within its noise floor" in shown
    overconfident = run(table="confidence,correct\n" + "0.9,1\n0.9,0\n" * 50).stdout
    assert "ECE is above its noise floor" in overconfident


def test_the_users_text_is_shown_and_not_obeyed(run):
    table = "confidence,correct,[/b]\n0.5,1,[red]x\n0.5,1,:cat:\n0.5,1,\x1b[2J\n"
    shown = run("--slice", "[/b]", table=table).stdout
    assert all(text in shown for text in ("[/b]", "[red]x", ":cat:", r"\x1b[2J"))
    assert "\x1b[2J" not in shown


def test_it_runs_in_an_ascii_terminal_without_torch_or_snakemake(tmp_path):
    (path := tmp_path / "t.csv").write_text(TABLE.replace("word", "词"), encoding="utf-8")
    script = """
import sys, pathlib
from seqcal.cli.evaluate import evaluate
assert not {"numpy", "pyarrow"} & set(sys.modules)
evaluate(pathlib.Path(sys.argv[1]), slice_by=["kind"])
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
