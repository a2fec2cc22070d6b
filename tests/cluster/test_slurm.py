"""The profile `slurm`, judged by what a real Slurm recorded."""

import os
import re
import shutil
from pathlib import Path

import pytest

from .conftest import PROFILE, WEIGHTS, Study, slurm

ON_THE_LOGIN_NODE = ("download", "collect", "summarize", "quote_paper", "describe", "report", "all")


@pytest.fixture
def copy(study, tmp_path):
    return Study(shutil.copytree(study.folder, tmp_path / "copy", symlinks=True))


def request(job):
    """Megabytes, minutes and GPUs."""
    size, unit = job["MinMemoryNode"][:-1], job["MinMemoryNode"][-1]
    hours, minutes, _ = map(int, job["TimeLimit"].split(":"))
    gpus = int(job.get("TresPerJob", ":0").rpartition(":")[2])
    return int(size) * {"M": 1, "G": 1024}[unit], 60 * hours + minutes, gpus


def test_the_experiment_reaches_its_report(study):
    assert "small-ctc" in (study.folder / "reports/small/report.html").read_text()
    unfinished = [job["rule"] for job in study.jobs() if job["JobState"] != "COMPLETED"]
    assert unfinished == ["train_base"]


def test_the_download_stays_on_the_login_node(study):
    assert list(study.folder.glob("results/cache/downloads/*/svt.zip"))
    assert study.jobs("unpack") and not study.jobs("download")


def test_a_cancelled_training_gets_more_and_resumes(study):
    first, second = study.jobs("train_base")
    assert (first["JobState"], second["JobState"]) == ("CANCELLED", "COMPLETED")
    assert request(second) == tuple(2 * each for each in request(first))
    log = (study.folder / "results/small/logs/train_base/words/small-ctc.log").read_text()
    assert 0 < int(re.search(r"resuming at step (\d+) of 400", log)[1]) < 400


def test_it_ends_with_the_weights_of_an_unbroken_local_run(study, copy):
    shutil.rmtree(copy.folder / "results/small")
    assert copy.run(WEIGHTS) == 0, copy.output
    assert "rule train_base" in copy.output and "resuming" not in copy.output
    unbroken, resumed = (each.folder / WEIGHTS / "weights.safetensors" for each in (copy, study))
    assert unbroken.read_bytes() == resumed.read_bytes()


def test_slurm_receives_what_each_rule_asks_for(study, copy):
    assert copy.run("--dry-run", "--forceall", *PROFILE) == 0, copy.output
    pattern = r"^rule (\w+):\n(?: .*\n)*? +resources: (.*)"
    asked = set()
    for rule, listed in re.findall(pattern, copy.output, re.MULTILINE):
        needs = dict(each.split("=") for each in listed.split(", "))
        if rule not in ON_THE_LOGIN_NODE:
            asked.add((rule, *(int(needs.get(key, 0)) for key in ("mem_mb", "runtime", "gpu"))))
    retry = study.jobs("train_base")[1]
    assert {(job["rule"], *request(job)) for job in study.jobs() if job != retry} == asked


def test_with_cuda_a_job_gets_a_gpu_and_does_not_fall_back_to_the_cpu(copy):
    target = "results/small/predictions/words/small-ctc/base/test"
    assert copy.run(target, "--force", *PROFILE, "--retries=0", "--config", "device=cuda") != 0
    (job,) = copy.jobs()
    assert (job["rule"], request(job)[2]) == ("infer_test", 1)
    assert "torch finds no CUDA device" in Path(job["StdOut"]).read_text()


def test_a_job_refuses_code_that_was_edited_while_it_queued(copy, tmp_path, monkeypatch):
    root, checkout = Path(__file__).parents[2], tmp_path / "checkout"
    for part in ("src", "workflow", "envs"):
        shutil.copytree(root / part, checkout / part)
    shutil.copy(root / "Snakefile", checkout)
    monkeypatch.setenv("PYTHONPATH", str(checkout / "src"), prepend=os.pathsep)

    slurm("scontrol", "update", "PartitionName=main", "State=DOWN")
    target = "results/small/models/words/small-ctc/base"
    with copy.running(target, "--force", *PROFILE, "--retries=0") as process:
        try:
            copy.wait_until(copy.jobs, process)
            (checkout / "src/seqcal/stages/certify.py").touch()
        finally:
            slurm("scontrol", "update", "PartitionName=main", "State=UP")
    (job,) = copy.jobs()
    assert job["JobState"] == "FAILED"
    assert "certify.py was edited after this run began" in Path(job["StdOut"]).read_text()
