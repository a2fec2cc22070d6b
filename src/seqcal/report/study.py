"""An experiment's tables, arranged by model, for the sections to query."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqcal.errors import InputError
from seqcal.files import read_json
from seqcal.report.tables import COLUMNS, Estimate, Table, read_table

POOL = "all"
CLEAN = "clean"
UNCALIBRATED = "none"
BASE = "base"
CONTROL = "nll"

PROVENANCE = "provenance.json"
FILES = (*(f"{name}.csv" for name in COLUMNS), PROVENANCE)


@dataclass(frozen=True)
class Scores:
    """One method's metrics on one set of samples."""

    method: str
    rows: Table

    def __getitem__(self, metric: str) -> Estimate | None:
        return self.rows.estimate(method=self.method, metric=metric)

    @property
    def n(self) -> int:
        return max((row["n"] for row in self.rows), default=0)


@dataclass(frozen=True)
class Model:
    """The rows of each table that belong to one model on one benchmark."""

    title: str
    synthetic_test: bool
    metrics: Table
    comparisons: Table
    reliability: Table
    sweeps: Table
    temperatures: Table

    @property
    def methods(self) -> list[str]:
        return self.metrics.distinct("method")

    @property
    def control(self) -> str:
        """What the other methods are judged against."""
        methods = self.methods
        return next((name for name in (CONTROL, BASE) if name in methods), methods[0])

    @property
    def calibrators(self) -> list[str]:
        return self.metrics.distinct("calibrator")

    @property
    def datasets(self) -> list[str]:
        """The parts of the pool."""
        return [name for name in self.metrics.distinct("dataset") if name != POOL]

    @property
    def corruptions(self) -> list[str]:
        return [name for name in self.metrics.distinct("condition") if name != CLEAN]

    def scores(
        self,
        method: str,
        calibrator: str = UNCALIBRATED,
        dataset: str = POOL,
        condition: str = CLEAN,
    ) -> Scores:
        rows = self.metrics.where(
            method=method, calibrator=calibrator, dataset=dataset, condition=condition
        )
        return Scores(method, rows)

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
    samples, metrics = tables.pop("samples"), tables["metrics"]
    provenance = read_json(folder / PROVENANCE)
    if not metrics:
        raise InputError(f"{metrics.path}: there are no results to report")

    models = []
    benchmarks = metrics.distinct("benchmark")
    for benchmark in benchmarks:
        if benchmark not in provenance["benchmarks"]:
            raise InputError(f"{folder / PROVENANCE}: benchmark '{benchmark}' is missing")
        for model in metrics.where(benchmark=benchmark).distinct("model"):
            own = {name: t.where(benchmark=benchmark, model=model) for name, t in tables.items()}
            title = f"{model} on {benchmark}" if len(benchmarks) > 1 else model
            synthetic_test = provenance["benchmarks"][benchmark]["synthetic_test"]
            models.append(Model(title, synthetic_test, **own))
    return Study(models, metrics.distinct("method"), samples, provenance)
