"""Notes which rules feed which, and where their jobs' timings go, for the report to show."""

from pathlib import Path
from typing import Any

from seqcal.files import write_json


def write_graph(dag: Any, path: Path) -> None:
    """`dag` is Snakemake's, which has the finished jobs too."""
    rules: dict[str, dict[str, set[str]]] = {}
    for job in (job for job in dag.jobs if job.benchmark):
        rule = rules.setdefault(job.rule.name, {"after": set(), "timings": set()})
        rule["after"] |= {before.rule.name for before in dag.dependencies[job]}
        rule["timings"].add(str(job.benchmark))
    listed = {name: {key: sorted(each) for key, each in r.items()} for name, r in rules.items()}
    write_json(path, {"rules": dict(sorted(listed.items()))})
