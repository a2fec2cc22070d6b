"""config/paper.yaml: planned whole, and run shrunk from archives on a loopback server."""

import csv
import re
from collections import Counter

import pytest
import soundfile
import yaml

from seqcal.catalog import METHODS

from ..data.download import mirror
from ..data.download.server import serve
from .conftest import ROOT, Project

PUBLICATIONS = "synth90k synthtext iiit5k svt ic03 ic13 ic15 svtp cute80 fudan aishell".split()
MODELS = {
    "english": ["trba", "master", "trbc", "crnn"],
    "chinese": ["trba", "trbc"],
    "aishell1": ["u2-tfm", "u2-ctc"],
}
TEN = "nll bs ls fl er mbls mdca gls casls pssr".split()
STEP = {"samples": 8, "batch_size": 4}


@pytest.fixture
def empty(tmp_path):
    project = Project(tmp_path / "study")
    project.folder.mkdir()
    (project.folder / "checkout").symlink_to(ROOT)
    return project


def test_the_whole_study_is_planned_without_any_data(empty):
    done = empty.seqcal("run", "--dry-run", "--configfile", "config/paper.yaml")
    assert done.returncode == 0, done.stderr
    pattern = r"^ +output: .*results/paper/models/([\w-]+)/([\w-]+)/([\w-]+)(?:,|$)"
    planned = set(re.findall(pattern, done.stdout + done.stderr, re.MULTILINE))
    assert planned >= {
        (benchmark, model, method)
        for benchmark, models in MODELS.items()
        for model in models
        for method in TEN
        if model in ("trba", "master", "u2-tfm") or "per-token" not in METHODS[method].tags
    }


def shrunk(config):
    """Each model and dataset stays. The loss that needs the most stands in for the ten."""
    config |= {"device": "cpu", "threads": 1}
    for name, benchmark in config["benchmarks"].items():
        tests = benchmark["data"]["test"]
        for reader in tests if isinstance(tests, list) else [tests]:
            reader["name"] = f"some-{reader['use']}"
        benchmark["models"] = {
            model: {key: (keys or {})[key] for key in {"width"} & set(keys or {})}
            | {"size": "reduced"}
            for model, keys in benchmark["models"].items()
        }
        benchmark |= {
            "seeds": 1,
            "methods": {},
            "corruptions": benchmark.get("corruptions", [])[:1],
        }
        for model in MODELS[name][:1] if name != "aishell1" else MODELS[name]:
            benchmark["models"][model]["methods"] = {"pssr": {"alpha": 0.5}}
        for schedule in ("base", "finetune"):
            benchmark[schedule] = benchmark[schedule] | STEP
        language_model = {"width": 32, "layers": 1, "training": STEP}
        benchmark["mining"] = benchmark["mining"] | {"language_model": language_model}
        benchmark["analyses"] = {"published": name, "confusions": name == "chinese"}
    return config


def test_the_study_runs_from_archives_to_the_report(empty, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "TEST_SIZES", {})
    checksums = mirror.publish(tmp_path / "mirror", *PUBLICATIONS)
    config = shrunk(yaml.safe_load((ROOT / "config/paper.yaml").read_text()))
    with serve(tmp_path / "mirror") as server:
        config |= {"mirror": server.url, "checksums": checksums}
        (empty.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        jobs = empty.run()
    assert max(Counter(server.asked).values()) == 1
    assert jobs["train_base"] == 7  # U2's two heads share one

    results = empty.folder / "results/paper"
    rows = list(csv.DictReader((results / "metrics.csv").read_text().splitlines()))
    pooled = [row for row in rows if row["dataset"] == "all" and row["metric"] == "cer"]
    assert {(row["benchmark"], row["model"], int(row["n"])) for row in pooled} == {
        (benchmark, model, 24 * (7 if benchmark == "english" else 1))
        for benchmark, models in MODELS.items()
        for model in models
    }
    assert "aishell1,test,some-aishell,no transcript,1" in (results / "samples.csv").read_text()
    assert ">银<" in (empty.folder / "reports/paper/report.html").read_text()

    soundfile.write(tmp_path / "short.flac", [0.1, -0.1] * 4000, 22_050)
    (tmp_path / "notes.txt").write_text("text")
    files = [tmp_path / "short.flac", tmp_path / "notes.txt"]
    done = empty.seqcal("recognize", results / "models/aishell1/u2-ctc/pssr", *files)
    assert done.stdout.startswith(f"{files[0]}\t")
    assert done.stderr.endswith(f"\nerror: {files[1]}: not audio that can be decoded\n")
