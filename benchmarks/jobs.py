"""What the jobs of a Snakemake run cost, and how much of that was start-up."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from timeit import repeat
from typing import NamedTuple

from seqcal.study.timings import read_timing

IMPORT_TIME = re.compile(r"^import time: +(\d+) \|.*\n", re.MULTILINE)


class Job(NamedTuple):
    rule: str
    seconds: float
    start_up: float  # the interpreter and every import, those in the midst of the work too
    peak_mb: float  # sampled, at first every half second


def run(command: Sequence[object], folder: Path) -> str:
    """Gives what it printed, which is shown only if it fails."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    printed = IMPORT_TIME.sub("", done.stdout)
    if done.returncode:
        sys.exit(printed)
    return printed


def log_imports() -> None:
    """From now on, Python writes the time of each import to its job's log."""
    os.environ["PYTHONPROFILEIMPORTTIME"] = "1"


def read_jobs(results: Path) -> list[Job]:
    """Those of an experiment that ran after `log_imports`."""
    jobs = []
    for path in sorted((results / "timings").rglob("*.tsv")):
        name = path.relative_to(results / "timings")
        seconds, peak = read_timing(path)
        log = (results / "logs" / name.with_suffix(".log")).read_text()
        jobs.append(Job(name.parts[0].removesuffix(".tsv"), seconds, start_up(log), peak))
    return jobs


def start_up(log: str) -> float:
    return _bare_start() + sum(map(int, IMPORT_TIME.findall(log))) / 1e6


@cache
def _bare_start() -> float:
    command = ["bash", "-c", '"$0" -S -c pass 2>&1 | tee', sys.executable]
    return min(repeat(lambda: subprocess.check_output(command), number=1))
