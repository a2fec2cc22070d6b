import platform
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from seqcal.data.store import Store
from seqcal.files import read_json, write_json
from seqcal.stages.command import run
from seqcal.study.rows import write_rows
from seqcal.study.tables import COLUMNS

RECORDED = ("parameters", "device", "precision", "samples_seen", "seconds", "imported")


def describe(samples: Path, provenance: Path, experiment: dict[str, Any]) -> None:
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
    write_json(provenance, experiment | {"versions": versions, "created": created})


if __name__ == "__main__":
    run(describe)
