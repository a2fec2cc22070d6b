"""Runs the sides of a row in turn, each in its worker."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.environment import BENCHMARKS
from benchmarks.row import Row, Side

THREAD_LIMITS = "OMP_NUM_THREADS MKL_NUM_THREADS OPENBLAS_NUM_THREADS RAYON_NUM_THREADS".split()


class Timing(NamedTuple):
    name: str
    version: str
    seconds: float
    answer: Any


class Worker:
    def __init__(self, side: Side, folder: Path, threads: int) -> None:
        self.side = side
        python = side.environment.python() if side.environment else sys.executable
        checkout = side.checkout and str(Path(os.environ[side.checkout]).resolve())
        imports = [str(BENCHMARKS.parent), checkout, os.environ.get("PYTHONPATH")]
        variables = os.environ | dict.fromkeys(THREAD_LIMITS, str(threads)) | side.variables
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, imports))
        arguments = [side.task, str(folder), json.dumps(side.options), side.package or ""]
        self.process = subprocess.Popen(
            [str(python), "-m", "benchmarks.worker", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=variables,
        )
        version = self._reply()["version"]
        self.version = commit(checkout) if checkout else version

    def run(self) -> dict[str, Any]:
        assert self.process.stdin
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()
        return self._reply()

    def close(self) -> None:
        self.process.communicate()

    def _reply(self) -> dict[str, Any]:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return json.loads(line)
        raise ChildProcessError(f"{self.side.name} ended with status {self.process.wait()}")


def commit(checkout: str) -> str:
    command = ["git", "-C", checkout, "describe", "--always", "--dirty"]
    return subprocess.check_output(command, text=True).strip()


def time_row(row: Row, clock: str, quick: bool) -> list[Timing]:
    """seqcal's median first, then each peer's."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        row.write_input(Path(folder), quick)
        workers = [
            stack.enter_context(closing(Worker(side, Path(folder), row.threads)))
            for side in (row.seqcal, *row.peers)
        ]
        rounds = [[worker.run() for worker in workers] for _ in range(row.warm_up + row.repeats)]
    by_worker = zip(*rounds[row.warm_up :], strict=True)
    return [
        Timing(each.side.name, each.version, median(run[clock] for run in runs), runs[-1]["answer"])
        for each, runs in zip(workers, by_worker, strict=True)
    ]
