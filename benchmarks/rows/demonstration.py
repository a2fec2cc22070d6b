"""`make`, after the install, in a folder that has no results."""

import shutil
import sys
from pathlib import Path

from benchmarks import jobs
from benchmarks.environment import BENCHMARKS
from benchmarks.row import Row, Run, Under, ours
from seqcal.names import BASE
from seqcal.report.study import read_study

CHECKOUT = BENCHMARKS.parent
CORES = 2
MOST_START_UP = 0.15


def write_project(folder: Path, quick: bool) -> None:
    for name in ("Makefile", "Snakefile", "envs", "workflow"):
        (folder / name).symlink_to(CHECKOUT / name)
    config = "tests/pipeline/tiny.yaml" if quick else "config.yaml"
    shutil.copyfile(CHECKOUT / config, folder / "config.yaml")


def make(folder: Path) -> Run:
    installed = ["--old-file", ".venv/installed", f"BIN={Path(sys.executable).parent}"]
    jobs.log_imports()

    def run() -> None:
        jobs.run(["make", *installed, f"CORES={CORES}"], folder)
        (report,) = folder.glob("reports/*")
        print(start_up_share(jobs.read_jobs(folder / "results" / report.name)))
        for model in read_study(report).models:
            accuracy = model.scores(BASE)["accuracy"]
            assert accuracy
            print(f"make: the base {model.title} reads {accuracy.value:.1%} of the test words")

    return run


def start_up_share(done: list[jobs.Job]) -> str:
    total, lost = sum(job.seconds for job in done), sum(job.start_up for job in done)
    result = "met" if lost < MOST_START_UP * total else "missed"
    return (
        f"make: {len(done)} jobs took {total:.0f} s, of which {lost:.0f} s, or {lost / total:.1%}, "
        f"was start-up; the target of under {MOST_START_UP:.0%} is {result}"
    )


ROWS = [
    Row(
        "make",
        "`make`, after the install",
        write_project,
        ours(make),
        Under(360),
        repeats=1,
        warm_up=False,
        threads=CORES,
        by_default=False,
    )
]
