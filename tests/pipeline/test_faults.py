"""Whole runs that crash, diverge, go out of date or share a folder."""

import csv
import json
import re
import shutil
import signal
import time
from contextlib import chdir

import numpy as np
import psutil
import pytest
from PIL import Image

from seqcal.pipeline.recovery import claim

BASE = "results/shrunk/weights/words/small-ctc/base"
METRICS = "results/shrunk/metrics.csv"


@pytest.fixture(scope="module")
def unbroken(new_project, tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("faults") / "unbroken", "shrunk")
    photos, random = project.folder / "data/photos", np.random.default_rng(0)
    photos.mkdir(parents=True)
    for number in range(20):
        Image.fromarray(random.integers(0, 255, (32, 60), np.uint8)).save(photos / f"{number}.png")
    (photos / "7.png").write_bytes((photos / "7.png").read_bytes()[:40])
    (photos / "labels.txt").write_text("".join(f"{n}.png a{n}\n" for n in range(20)))
    project.run("--cores", "2")
    return project


@pytest.fixture
def finished(unbroken, tmp_path):
    return unbroken.copied_to(tmp_path / "copy")


def table(project, name):
    with (project.results / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def page(project):
    return " ".join((project.folder / "reports/shrunk/report.html").read_text().split())


def wait_for(condition, run):
    while not condition():
        assert run.poll() is None
        time.sleep(0.01)


def test_diverged_settings_are_reported_and_the_rest_is_measured(unbroken):
    measured = {(row["method"], row["setting"]) for row in table(unbroken, "metrics")}
    assert measured == {("base", ""), ("er", "beta=0.1")}
    assert json.loads((unbroken.results / "provenance.json").read_text())["diverged"] == {
        "words small-ctc er beta=1e+39": "the loss became -inf at step 1",
        "words small-ctc mbls margin=0.0+weight=1e+39": "the loss became inf at step 1",
        "words small-ctc mbls@1 chosen": "the first seed diverged",
    }
    assert "3 trainings diverged" in page(unbroken) and "since changed" not in page(unbroken)


def test_a_corrupt_image_is_a_counted_exclusion(unbroken):
    tested = [row for row in table(unbroken, "samples") if row["split"] == "test"]
    assert {row["outcome"]: row["count"] for row in tested} == {
        "kept": "19",
        "undecodable image": "1",
    }


def test_the_same_command_recovers_from_a_crash_that_left_an_orphan_on_any_cores(
    finished, unbroken
):
    shutil.rmtree(finished.results)
    arguments = ["run", "--cores", "1", "--config", "checkpoint_seconds=0.01", "--", METRICS]
    killed = finished.start(*arguments)
    wait_for(lambda: list(finished.results.glob("archive/*/*/.*.unfinished/checkpoint.pt")), killed)
    jobs = psutil.Process(killed.pid).children(recursive=True)
    (orphan,) = (job for job in jobs if "seqcal.stages.train" in job.cmdline())
    orphan.suspend()  # or it would finish before its successor starts
    try:
        assert "cannot be locked" in finished.seqcal(*arguments).stderr
        killed.send_signal(signal.SIGKILL)
        killed.wait()
        again = finished.start(*arguments)
        wait_for(lambda: list(finished.folder.glob(".snakemake/seqcal/.locks/*.stop")), again)
    finally:
        orphan.resume()
    assert again.wait() == 0
    log = (finished.results / "logs/train_base/words/small-ctc.log").read_text()
    assert re.search(r"an earlier job still writes .*resuming at step \d+ of 50", log, re.S)
    assert (finished.folder / METRICS).read_text() == (unbroken.folder / METRICS).read_text()


def test_a_changed_dataset_file_is_read_again_and_trains_nothing(finished):
    (finished.folder / "data/notes.txt").write_text("not of any dataset")
    assert not finished.run("--dry-run")
    with finished.edited("data/photos/labels.txt", "a3", "b3"):
        jobs = finished.run("--dry-run")
    assert jobs["prepare"] == 2  # validation too, which is checked against the test set
    assert jobs["infer_test"] == jobs["measure"] == 4 and jobs["report"]
    assert not jobs["train_base"]
    assert jobs["finetune"] == 1  # a further seed, which comes from the archive if its choice stays


def test_outdated_weights_stay_and_can_be_used_which_the_report_says(finished):
    weights = finished.folder / BASE / "weights.safetensors"
    before = weights.read_bytes()
    config = finished.folder / "config.yaml"
    config.write_text(config.read_text().partition("    methods:")[0])
    with finished.edited("checkout/src/seqcal/training/optimiser.py", "0.98", "0.9"):
        finished.run("--config", "outdated_weights=keep-base")
        assert weights.read_bytes() == before
        assert "1 training ran on code that has since changed" in page(finished)
        assert finished.run("--", BASE) == {"train_base": 1}
    assert weights.read_bytes() != before and not weights.with_name("outdated.json").exists()
    archived = finished.results.glob("archive/*/*/*/weights.safetensors")
    assert before in [path.read_bytes() for path in archived]


def test_two_experiments_run_at_once_on_the_same_prepared_data(finished):
    before = {path: path.stat().st_mtime_ns for path in finished.folder.glob("results/*/*/*/*")}
    targets = {seed: BASE.replace("shrunk", f"seed{seed}") for seed in (0, 1)}
    runs = [
        finished.start("run", "--config", f"name=seed{seed}", f"seed={seed}", "threads=1", "--", to)
        for seed, to in targets.items()
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert len(list(finished.folder.glob("results/cache/data/*"))) == 3
    one, other = ((finished.folder / to / "weights.safetensors") for to in targets.values())
    assert one.read_bytes() != other.read_bytes()
    assert not finished.run("--dry-run")


def test_a_run_keeps_off_a_live_experiment_and_the_data_that_it_has_yet_to_make(finished):
    (store,) = finished.folder.glob("results/cache/data/train-*")
    shutil.rmtree(store)
    with chdir(finished.folder):  # as a run would, whose Snakemake's locks another has removed
        claim("other", [str(store.relative_to(finished.folder))])
    for name, refusal in [("other", "is already running"), ("new", "has yet to make")]:
        done = finished.seqcal("run", "--config", f"name={name}")
        assert done.returncode and refusal in done.stdout + done.stderr


def test_the_gpu_profile_asks_for_cuda_and_its_lack_stops_the_run_at_once(finished, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    shutil.rmtree(finished.folder / "results")
    profile = ["run", "--profile", "workflow/profiles/gpu", "--config", "data_root=data"]
    done = finished.seqcal(*profile)
    assert done.returncode and "torch finds no CUDA device" in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    assert not (finished.folder / "results").exists()
    planned = finished.seqcal(*profile, "processes=2", "--dry-run", "--resources", "gpu=4").stdout
    claims = dict(re.findall(r"^rule (\w+):$(?:\n +.*)*?\n +resources: .*gpu=(\d)", planned, re.M))
    assert claims.items() >= {"train_base": "2", "finetune": "1", "infer_test": "1"}.items()
    assert "measure" not in claims
