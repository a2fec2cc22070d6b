"""Redrawing the workstation report after a template edit, through Snakemake.

That experiment takes hours, so a stand-in is timed: its own config and whole job graph, with
Snakemake's records, over empty data and outputs, and the committed tables.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

import yaml

from benchmarks import jobs
from benchmarks.environment import BENCHMARKS
from benchmarks.row import Row, Run, Under, ours
from seqcal.data.download.downloadable import Downloadable
from seqcal.pipeline.config import Experiment, read_config

CHECKOUT = BENCHMARKS.parent
CONFIG = "config/workstation.yaml"
OPTIONS = ["--configfile", CONFIG, "--cores", "2", "--rerun-incomplete"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", *OPTIONS]
# Snakemake sleeps a tenth of a second for each job that it touches.
HASTY_SNAKEMAKE = """
from snakemake import cli
from snakemake.executors.touch import Executor
Executor.SLEEPING_TIME = 0
cli.main()
"""
FILE_SUFFIXES = (".csv", ".html", ".json", ".parquet", ".safetensors")


def write_project(folder: Path, quick: bool) -> None:
    """With a copy of the package, whose template can be edited."""
    for name in ("Snakefile", "config", "envs", "workflow"):
        (folder / name).symlink_to(CHECKOUT / name)
    shutil.copytree(CHECKOUT / "src", folder / "src")
    experiment = read_config(yaml.safe_load((CHECKOUT / CONFIG).read_text()), CONFIG)
    for path in data_files(experiment):
        create(folder / experiment.data_root / path)
    shutil.copytree(CHECKOUT / "reports" / experiment.name, folder / "results" / experiment.name)


def data_files(experiment: Experiment) -> Iterator[Path]:
    """Planning only looks for them."""
    yield Path("fsdd/recordings/0_george_0.wav")
    for benchmark in experiment.benchmarks.values():
        for source in (each.source for _, split in benchmark.data for each in split):
            yield from (Path("fonts", f"{font}.ttf") for font in getattr(source, "fonts", ()))
            if isinstance(source, Downloadable) and (part := source.bundled()):
                yield Path("english", part, "data.mdb")


def create(path: Path) -> None:
    is_file = path.suffix in (*FILE_SUFFIXES, ".mdb", ".ttf", ".wav")
    (path.parent if is_file else path).mkdir(parents=True, exist_ok=True)
    path.touch()


def redraw(folder: Path) -> Run:
    os.environ["PYTHONPATH"] = str(folder / "src")
    jobs.run([sys.executable, "-m", "compileall", "-q", "src"], folder)
    summary = jobs.run([*SNAKEMAKE, "--summary"], folder)
    for output in re.findall(r"^(?:results|reports)/\S+", summary, re.MULTILINE):
        create(folder / output)
    jobs.run([sys.executable, "-c", HASTY_SNAKEMAKE, *OPTIONS, "--touch", "--forceall"], folder)
    template = folder / "src/seqcal/report/templates/sections/files.html"
    page = folder / "reports/workstation/report.html"

    def run() -> str:
        edit = uuid4().hex
        template.write_text(template.read_text() + edit)
        printed = jobs.run(SNAKEMAKE, folder)
        assert set(re.findall(r"rule (\w+):", printed)) == {"report", "all"}, printed
        assert edit in page.read_text()
        return f"a page of {page.stat().st_size / 1e6:.1f} MB"

    return run


ROWS = [
    Row(
        "report",
        "redrawing a stand-in for the workstation report, planning included",
        write_project,
        ours(redraw),
        Under(10),
        repeats=3,
        warm_up=False,
    )
]
