import csv
import json
import re
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from seqcal.data.store import Store
from seqcal.study.split import in_check_split

ROOT = Path(__file__).parents[2]
PSSR = "words/small-attention/pssr"


def rows(project, table, **wanted):
    with (project.results / f"{table}.csv").open() as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def distinct(rows, *columns):
    return {tuple(row[column] for column in columns) for row in rows}


def test_metrics_cover_each_dataset_condition_seed_and_calibrator(project):
    nll = rows(project, "metrics", model="small-attention", method="nll", metric="ece")
    assert distinct(nll, "dataset", "n") == {("all", "70"), ("serif", "40"), ("mono", "30")}
    assert distinct(nll, "calibrator") == {("none",), ("temperature",), ("recommended",)}
    recommended = rows(project, "metrics", calibrator="recommended")
    assert distinct(recommended, "method", "seed") == {("nll", "0"), ("nll", "1"), ("pssr", "0")}
    assert distinct(recommended, "severity") == {("0",), ("mixed",)}
    assert distinct(nll, "seed", "condition", "severity") == {
        *((seed, "clean", "0") for seed in "01"),
        *((seed, "spatter", "mixed") for seed in "01"),
        *(("0", "spatter", level) for level in "15"),
    }
    assert distinct(rows(project, "metrics", model="small-ctc"), "method") == {("base",), ("pssr",)}


def test_the_setting_with_the_least_validation_ece_is_tested_and_shipped(project):
    where = {"model": "small-attention", "method": "pssr"}
    swept = rows(project, "sweeps", **where, split="fit", metric="ece")
    best = min(swept, key=lambda row: float(row["value"]))
    assert len(swept) == 2 and best["chosen"] == "True"
    assert distinct(rows(project, "metrics", **where), "setting") == {(best["setting"],)}
    shipped = json.loads((project.results / "models" / PSSR / "model.json").read_text())
    assert f"alpha={shipped['training']['options']['alpha']}" == best["setting"]


def test_the_report_has_every_section_and_says_it_is_synthetic(project):
    page = (project.folder / "reports/tiny/report.html").read_text()
    assert "synthetic demonstration" in page.lower()
    templates = (ROOT / "src/seqcal/report/templates/sections").glob("*.html")
    assert set(re.findall(r'<section id="(\w+)"', page)) == {path.stem for path in templates}
    assert str(project.folder) not in page


def test_evaluate_agrees_with_the_pipeline(project):
    done = project.seqcal(
        "evaluate", project.results / "predictions" / PSSR / "test/clean.parquet", "--json"
    )
    where = {"model": "small-attention", "method": "pssr", "calibrator": "none"}
    (row,) = rows(project, "metrics", **where, dataset="all", condition="clean", metric="ece")
    assert json.loads(done.stdout)["metrics"]["ece"]["value"] == pytest.approx(float(row["value"]))


@pytest.mark.parametrize("run", [PSSR, "words/small-ctc/pssr"])
def test_recognize_agrees_with_the_pipeline_and_outlives_a_bad_file(project, run, tmp_path):
    (store,) = project.folder.glob("results/cache/data/test-*")
    files = [tmp_path / name for name in ("a.jpg", "notes.txt", "b.jpg")]
    first, second = Store(store).read([0, 1])
    for file, data in zip(files, [first.data, b"text", second.data], strict=True):
        file.write_bytes(data)
    done = project.seqcal("recognize", project.results / "models" / run, *files, "--json")
    assert done.returncode == 1
    note, error = done.stderr.splitlines()
    assert note.startswith("note: No threshold is certified for 5% error at level 0.95.")
    assert error == f"error: {files[1]}: not an image that can be decoded"

    table = pq.read_table(project.results / "predictions" / run / "test/clean.parquet")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {
            "file": str(file),
            "prediction": row["prediction"],
            "confidence": pytest.approx(row["confidence_recommended"], rel=1e-3, abs=0),
            "decision": "review",
        }
        for file, row in zip(files[::2], table[:2].to_pylist(), strict=True)
    ]


def test_recognize_accepts_from_the_threshold_of_the_calibrated_confidence(project, tmp_path):
    model = shutil.copytree(project.results / "models" / PSSR, tmp_path / "model")
    (store,) = project.folder.glob("results/cache/data/test-*")
    table = pq.read_table(project.results / "predictions" / PSSR / "test/clean.parquet")
    confidence = table["confidence_recommended"].to_numpy()
    ends = [confidence.argmin(), confidence.argmax()]
    files = [tmp_path / "least.jpg", tmp_path / "most.jpg"]
    for file, sample in zip(files, Store(store).read(ends), strict=True):
        file.write_bytes(sample.data)
    saved = json.loads((model / "threshold.json").read_text())
    saved["certificate"]["threshold"] = confidence[ends].mean()
    (model / "threshold.json").write_text(json.dumps(saved))
    done = project.seqcal("recognize", model, *files, "--raw")
    assert [line.split("\t")[3] for line in done.stdout.splitlines()] == ["review", "accept"]


def test_thresholds_are_certified_on_the_check_split_alone(project):
    folder = project.results / "predictions" / PSSR
    validation = pq.read_table(next(folder.glob("validation/*.parquet")))["id"]
    check = pq.read_table(folder / "check.parquet")["id"].to_pylist()
    assert check == validation.filter(in_check_split(validation.to_pylist())).to_pylist()
    saved = json.loads((project.results / "models" / PSSR / "threshold.json").read_text())
    assert (saved["calibrator"], saved["certificate"]["items"]) == ("recommended", len(check))
    nll = rows(project, "automation", method="nll")
    assert distinct(nll, "seed", "split", "condition") == {
        (seed, *place)
        for seed in "01"
        for place in [("check", "clean"), ("test", "clean"), ("test", "spatter")]
    }


def test_the_check_table_is_of_the_check_split_and_needs_no_test_predictions(project):
    judged = project.results / "check" / PSSR
    clean, splashed = (pq.read_table(judged / f"{name}.parquet") for name in ("clean", "spatter"))
    assert clean == pq.read_table(project.results / "predictions" / PSSR / "check.parquet")
    assert clean["id"] == splashed["id"] and clean["confidence"] != splashed["confidence"]
    where = {"model": "small-attention", "method": "pssr", "calibrator": "recommended"}
    found = rows(project, "check", **where, metric="mean_confidence")
    means = [table["confidence_recommended"].to_numpy().mean() for table in (clean, splashed)]
    assert {row["condition"]: float(row["value"]) for row in found} == pytest.approx(
        {"clean": means[0], "spatter": means[1], "mean of corruptions": means[1]}
    )
    jobs = project.run("--dry-run", "--forceall", "--", "check")
    assert jobs["infer_check"] == 2 and not jobs["infer_test"]


def test_dropout_and_ensembles_score_the_tested_strings_or_say_why_not(project):
    table = rows(project, "uncertainty")
    assert distinct([row for row in table if row["skipped"]], "model", "method", "source") == {
        ("small-attention", "pssr", "ensemble"),
        ("small-ctc", "pssr", "ensemble"),
        ("small-ctc", "pssr", "dropout"),
    }
    file = project.results / "uncertainty/words/small-attention/nll/spatter.parquet"
    tested = project.results / "predictions/words/small-attention/nll/test/spatter.parquet"
    for column in ("id", "prediction", "confidence"):
        assert pq.read_table(file)[column] == pq.read_table(tested)[column]
    column = "confidence_dropout_mean_probability"
    done = project.seqcal("evaluate", file, "--confidence", column, "--json")
    where = {"method": "nll", "condition": "spatter", "source": "dropout", "members": "3"}
    (row,) = rows(project, "uncertainty", **where, quantity="result", metric="ece")
    assert json.loads(done.stdout)["metrics"]["ece"]["value"] == pytest.approx(float(row["value"]))


def test_a_bad_config_is_refused_without_a_traceback(project):
    done = project.seqcal("run", "--config", "devise=cpu")
    assert done.returncode
    assert "config.yaml: unknown key 'devise'; did you mean 'device'?" in done.stderr + done.stdout
    assert "Traceback" not in done.stderr + done.stdout


def test_the_manuals_own_loss_joins_every_table_and_only_its_jobs_run(copy):
    manual = (ROOT / "docs/extending.md").read_text()
    (copy.folder / "my_loss.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    line = re.search(r"```yaml\n.*?^ +(squared: .*?\n)", manual, re.S | re.M)[1]
    with copy.edited("config.yaml", "      nll:", f"      {line}      nll:"):
        jobs = copy.run()
    own = {"finetune": 4, "calibrate": 2, "infer_test": 2, "measure": 2, "certify": 2}
    own |= {"infer_severities": 2, "measure_severities": 2}
    joining = {"compare", "analyse_mix", "analyse_perplexity", "collect", "summarize", "describe"}
    joining |= {"audit", "measure_sweeps", "weigh_claims", "illustrate"}
    assert {rule: n for rule, n in jobs.items() if rule not in {*joining, "report", "all"}} == own
    for table in [
        "metrics",
        "summary",
        "reliability",
        "temperatures",
        "sweeps",
        "comparisons",
        "mix",
        *("automation", "risk", "fixes", "slices", "mistakes"),
    ]:
        assert len(distinct(rows(copy, table, method="squared"), "model")) == 2, table
    assert rows(copy, "perplexity", method="squared")  # an untrained CTC model writes nothing


def test_given_weights_replace_base_training(copy):
    (copy.folder / "given.yaml").write_text(
        (copy.folder / "config.yaml")
        .read_text()
        .partition("    models:")[0]
        .replace("tiny", "given")
        + f"""    models:
      small-attention: {{channels: 8, hidden: 8, weights: ../results/tiny/models/{PSSR}}}
    finetune: {{samples: 64}}
    beam: 3
"""
    )
    (copy.folder / "data").mkdir()
    jobs = copy.run("--configfile", "given.yaml")
    assert jobs["import_weights"] == 1 and not jobs["train_base"] and not jobs["prepare"]
    given = copy.folder / "results/given/models/words/small-attention/base"
    source = copy.results / "models" / PSSR
    assert (given / "weights.safetensors").read_bytes() == (
        source / "weights.safetensors"
    ).read_bytes()
    assert json.loads((given / "calibrator.json").read_text())["decoding"]["beam"] == 3


def test_jobs_are_chosen_only_when_one_has_finished(copy):
    """Under Snakemake's rate limit it would choose again every second, and ever more often."""
    done = copy.seqcal("run", "--cores", 1, "--verbose", "--forcerun", "collect")
    printed = done.stdout + done.stderr
    assert 0 < printed.count("Resources before job selection") <= printed.count("Finished jobid")
