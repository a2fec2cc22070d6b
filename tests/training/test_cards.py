"""There may be no GPU here, so each job gets a stand-in for torch that lists some."""

import os
import select
import subprocess
import sys

import pytest

TORCH = """
import os
from types import SimpleNamespace

visible = os.environ["CUDA_VISIBLE_DEVICES"].split(",")
cuda = SimpleNamespace(
    is_available=lambda: True,
    device_count=lambda: len(visible),
    get_device_properties=lambda card: SimpleNamespace(uuid=f"GPU-{visible[card]}"),
)
"""
JOB = "import torch, seqcal.cards as c; print(torch.visible[c.own_card()], flush=True); input()"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "torch.py").write_text(TORCH)
    jobs = []

    def start(visible):
        own = {"CUDA_VISIBLE_DEVICES": visible, "SEQCAL_LOCKS": "locks", "TMPDIR": str(tmp_path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", JOB]
        jobs.append(subprocess.Popen(command, cwd=tmp_path, env=os.environ | own, **pipes))
        return jobs[-1]

    yield start
    for job in jobs:
        job.kill()
        job.communicate()


def card_of(job):
    return job.stdout.readline().strip()


def test_jobs_share_no_card_however_they_number_them_and_a_killed_one_frees_its_own(start):
    first = start("3,5")
    assert card_of(first) == "3"
    assert card_of(start("3,5")) == "5"
    assert card_of(start("5,3,7")) == "7"
    waiting = start("7,3")
    assert not select.select([waiting.stdout], [], [], 1.0)[0]
    first.kill()
    assert card_of(waiting) == "3"
