"""An experiment's tables, arranged by model, for the sections to query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from seqcal.auditing.decisions import Estimate
from seqcal.errors import InputError
from seqcal.files import read_json
from seqcal.names import BASE, CLEAN, CONTROL, POOL, UNCALIBRATED
from seqcal.report.tables import Table, read_table
from seqcal.study.tables import COLUMNS

CLEAN_SEVERITY = "0"

PROVENANCE = "provenance.json"
FILES = (*(f"{name}.csv" for name in COLUMNS), PROVENANCE)


@dataclass(frozen=True)
class Scores:
    """One method's metrics on one set of samples."""

    method: str
    rows: Table

    def __getitem__(self, metric: str) -> Estimate | None:
        return self.rows.estimate(method=self.method, metric=metric)

    def spread(self, metric: str) -> float | None:
        """The standard deviation over seeds."""
        row = self.rows.one(method=self.method, metric=metric)
        return row["sd"] if row else None

    @property
    def n(self) -> int:
        return max((row["n"] for row in self.rows), default=0)

    @property
    def seeds(self) -> int:
        return max((row["seeds"] for row in self.rows), default=0)


@dataclass(frozen=True)
class Model:
    """The rows of each table that belong to one model on one benchmark."""

    title: str
    facts: dict[str, Any]  # the model's entry in the provenance
    benchmark: dict[str, Any]  # and its benchmark's
    published: Table  # for any of the paper's models on this benchmark
    summary: Table
    metrics: Table
    comparisons: Table
    claims: Table
    reliability: Table
    sweeps: Table
    temperatures: Table
    automation: Table
    check: Table
    costs: Table
    risk: Table
    fixes: Table
    slices: Table
    mistakes: Table
    gallery: Table
    confusions: Table
    perplexity: Table
    mix: Table
    uncertainty: Table

    @property
    def severity(self) -> str:
        """That of the main results under corruption: `mixed`, or a number."""
        return str(self.benchmark["severity"])

    @cached_property
    def results(self) -> Table:
        """The summary without the extra severities."""
        return self.summary.having("severity", (CLEAN_SEVERITY, self.severity))

    @cached_property
    def methods(self) -> list[str]:
        return self.results.distinct("method")

    def methods_with(self, calibrator: str) -> list[str]:
        return self.results.where(calibrator=calibrator).distinct("method")

    @property
    def control(self) -> str:
        """What the other methods are judged against."""
        methods = self.methods
        return next((name for name in (CONTROL, BASE) if name in methods), methods[0])

    @cached_property
    def calibrators(self) -> list[str]:
        return self.results.distinct("calibrator")

    @cached_property
    def datasets(self) -> list[str]:
        """The parts of the pool."""
        return [name for name in self.results.distinct("dataset") if name != POOL]

    @cached_property
    def corruptions(self) -> list[str]:
        return [name for name in self.results.distinct("condition") if name != CLEAN]

    @property
    def repeated(self) -> bool:
        """Whether any method has several seeds."""
        return max(self.results.distinct("seeds"), default=0) > 1

    def scores(
        self,
        method: str,
        calibrator: str = UNCALIBRATED,
        dataset: str = POOL,
        condition: str = CLEAN,
    ) -> Scores:
        rows = self.results.where(
            method=method, calibrator=calibrator, dataset=dataset, condition=condition
        )
        return Scores(method, rows)

    def temperature(self, method: str) -> float | None:
        """The mean over seeds."""
        fits = self.temperatures.where(method=method)
        return fmean(row["temperature"] for row in fits) if fits else None

    def difference(
        self, metric: str, method: str, against: str, against_calibrator: str = UNCALIBRATED
    ) -> Estimate | None:
        """`method` minus `against` on the clean pool, with its paired interval."""
        return self.comparisons.estimate(
            metric=metric, method=method, against=against, against_calibrator=against_calibrator
        )


@dataclass(frozen=True)
class Study:
    models: Sequence[Model]
    methods: Sequence[str]
    samples: Table
    provenance: dict[str, Any]


def read_study(folder: Path) -> Study:
    tables = {name: read_table(folder, name) for name in COLUMNS}
    samples, published, summary = tables.pop("samples"), tables.pop("published"), tables["summary"]
    provenance = read_json(folder / PROVENANCE)
    if not summary:
        raise InputError(f"{summary.path}: there are no results to report")

    models = []
    benchmarks = summary.distinct("benchmark")
    for name in benchmarks:
        if (benchmark := provenance["benchmarks"].get(name)) is None:
            raise InputError(f"{folder / PROVENANCE}: benchmark '{name}' is missing")
        for model in summary.where(benchmark=name).distinct("model"):
            if (facts := benchmark["models"].get(model)) is None:
                raise InputError(f"{folder / PROVENANCE}: model '{model}' of '{name}' is missing")
            own = {key: table.where(benchmark=name, model=model) for key, table in tables.items()}
            title = f"{model} on {name}" if len(benchmarks) > 1 else model
            models.append(Model(title, facts, benchmark, published.where(benchmark=name), **own))
    return Study(models, summary.distinct("method"), samples, provenance)
