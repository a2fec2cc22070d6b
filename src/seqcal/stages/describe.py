import platform
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from seqcal.data.store import Store
from seqcal.files import read_json, write_json
from seqcal.marks import DIVERGED, OUTDATED, diverged
from seqcal.stages.command import run
from seqcal.study.rows import write_rows
from seqcal.study.tables import COLUMNS
from seqcal.study.timings import read_timing

RECORDED = ("parameters", "device", "precision", "samples_seen", "seconds", "imported")


def describe(
    samples: Path,
    provenance: Path,
    trainings: tuple[Path, ...],
    graph: Path,
    experiment: dict[str, Any],
) -> None:
    """Count what became of the samples, and record how the results were made.

    `experiment` names each benchmark's stores and base models by path; facts replace the paths.
    """
    counts = []
    versions = experiment["versions"] | {"python": platform.python_version()}
    for name, benchmark in experiment["benchmarks"].items():
        for split, store in benchmark["data"].items():
            benchmark["data"][split] = Store(Path(store)).digest
            counts += [
                dict(benchmark=name, split=split, dataset=dataset, outcome=outcome, count=count)
                for (dataset, outcome), count in Store(Path(store)).outcomes.items()
            ]
        for model in benchmark["models"].values():
            described = read_json(Path(model.pop("folder"), "model.json"))
            training = described["training"]
            model |= {"head": described["head"], **{key: training.get(key) for key in RECORDED}}
            versions["torch"] = training["torch"]
    versions["numpy"] = version("numpy")
    write_rows(samples, counts, COLUMNS["samples"])
    created = datetime.now(UTC).isoformat(timespec="seconds")
    facts = {"versions": versions, "created": created, **_troubles(trainings)}
    facts["stages"] = {name: _timed(**rule) for name, rule in read_json(graph)["rules"].items()}
    write_json(provenance, experiment | facts)


def _timed(after: list[str], timings: list[str]) -> dict[str, Any]:
    """A rule's jobs, from the timings that Snakemake took of those that have run."""
    jobs = [read_timing(path) for path in map(Path, timings) if path.exists()]
    seconds, peak = sum(job.seconds for job in jobs), max((j.megabytes for j in jobs), default=0)
    return dict(after=after, jobs=len(jobs), seconds=round(seconds, 1), megabytes=round(peak))


def _troubles(trainings: tuple[Path, ...]) -> dict[str, dict[str, Any]]:
    """What was amiss with any training, by its benchmark, model, run and setting."""
    found: dict[str, dict[str, Any]] = {"diverged": {}, "outdated": {}, "too_long": {}}
    for folder in trainings:
        name = unquote(" ".join(folder.parts[3:]))  # after results/NAME/KIND
        if (folder / OUTDATED).exists():
            found["outdated"][name] = read_json(folder / OUTDATED)["trained_by"]
        if diverged(folder):
            found["diverged"][name] = read_json(folder / DIVERGED)["cause"]
        elif (folder / "model.json").exists():
            record = read_json(folder / "model.json")["training"]
            if record.get("too_long"):
                found["too_long"][name] = [record["too_long"], record["samples_seen"]]
    return found


if __name__ == "__main__":
    run(describe, "provenance")
