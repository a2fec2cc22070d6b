"""Runs a small experiment through the Slurm that `.ci/slurm` starts, and cancels its training."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from ..data.download import mirror
from ..data.download.server import serve

SEQCAL = [sys.executable, "-c", "from seqcal.cli.main import main; main()"]
PROFILE = ["--profile", "workflow/profiles/slurm", "--slurm-init-seconds-before-status-checks=3"]
WEIGHTS = "results/small/weights/words/small-ctc/base"


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class Study:
    def __init__(self, folder):
        self.folder = folder

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()

    @contextmanager
    def running(self, *arguments):
        command = [*SEQCAL, "run", *arguments]
        with (
            (self.folder / "output.txt").open("w") as output,
            subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output) as process,
        ):
            try:
                yield process
                process.wait(600)
            finally:
                process.kill()

    def run(self, *arguments):
        with self.running(*arguments) as process:
            pass
        return process.returncode

    def wait_until(self, ready, process):
        deadline = time.monotonic() + 600
        while not ready():
            assert process.poll() is None and time.monotonic() < deadline, self.output[-4000:]
            time.sleep(0.05)

    def jobs(self, rule=None):
        """Slurm's records of this folder's jobs, oldest first."""
        records = [
            dict(re.findall(r"(\S+?)=(.*?)(?= \S+=|\s*$)", line))
            for line in slurm("scontrol", "show", "job", "--oneliner").splitlines()
        ]
        own = [record for record in records if record.get("WorkDir") == str(self.folder)]
        for job in own:
            job["rule"] = job["Comment"].removeprefix("rule_").partition("_wildcards_")[0]
        own.sort(key=lambda job: int(job["JobId"]))
        return [job for job in own if rule in (None, job["rule"])]


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    if "SEQCAL_TEST_SLURM" not in os.environ:
        pytest.skip("needs a Slurm of its own: .ci/slurm pytest tests/cluster")
    study = Study(tmp_path_factory.mktemp("cluster") / "a folder with spaces")
    study.folder.mkdir()
    published = tmp_path_factory.mktemp("mirror")
    config = yaml.safe_load(Path(__file__).with_name("small.yaml").read_text())
    config["checksums"] = mirror.publish(published, "svt")

    with serve(published) as server:
        config["mirror"], file = server.url, study.folder / "config.yaml"
        file.write_text(yaml.safe_dump(config))
        with study.running(*PROFILE) as process:
            study.wait_until(lambda: any(study.folder.glob("results/**/checkpoint.pt")), process)
            slurm("scancel", study.jobs("train_base")[0]["JobId"])
            # The retry reads the Snakefile again, and must not take this up.
            file.write_text(yaml.safe_dump(config | {"seed": 1}))
    file.write_text(yaml.safe_dump(config))
    assert process.returncode == 0, study.output[-4000:]
    return study
