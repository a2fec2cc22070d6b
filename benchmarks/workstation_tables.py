"""The tests' made-up tables, grown to the size of those that an experiment's config would give."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from seqcal.files import read_json, write_json
from seqcal.pipeline.benchmark import Benchmark
from seqcal.pipeline.config import Experiment
from tests.report import made_up_tables
from tests.report.made_up_tables import HEADERS, estimate

Rows = Iterator[tuple[object, ...]]

BINS, RISK_POINTS, MISTAKES, MOST_CONFUSIONS = 15, 200, 20, 2000
BY_BENCHMARK = ("published", "samples")


class FullSize(made_up_tables.Experiment):
    def _scores(self, *run: Any, **named: Any) -> dict[str, Any]:
        further = dict.fromkeys(["auroc", "augrc", "brier"], estimate(0.5))
        return super()._scores(*run, **named) | further

    def _reliability(self) -> Rows:
        for run, low in product(self._runs(), np.arange(BINS) / BINS):
            yield *run, low, low + 1 / BINS, 500, low + 0.5 / BINS, low

    def _risk(self) -> Rows:
        curves = dict.fromkeys(run[:2] for run in self._runs())
        for curve, coverage in product(curves, np.linspace(0.005, 1, RISK_POINTS)):
            yield *curve, coverage, coverage**2 / 3

    def _mistakes(self) -> list[Any]:
        return super()._mistakes() * MISTAKES


def write_tables(experiment: Experiment, out: Path) -> None:
    tables = {table: [",".join(header.split())] for table, header in HEADERS.items()}
    benchmarks: dict[str, Any] = {}
    for name, benchmark in experiment.benchmarks.items():
        for model in benchmark.models:
            with TemporaryDirectory() as folder:
                _made_up(name, benchmark, model).write(Path(folder))
                for table, lines in tables.items():
                    if name not in benchmarks or table not in BY_BENCHMARK:
                        lines += Path(folder, f"{table}.csv").read_text().splitlines()[1:]
                provenance = read_json(Path(folder, "provenance.json"))
            own = provenance["benchmarks"][name]
            benchmarks.setdefault(name, own)["models"] |= own["models"]
    write_json(out / "provenance.json", provenance | {"benchmarks": benchmarks})
    for table, lines in tables.items():
        (out / f"{table}.csv").write_text("\n".join(lines) + "\n")


def _made_up(name: str, benchmark: Benchmark, model: str) -> FullSize:
    seeds = Counter(run.method for run in benchmark.runs_of(model))
    grids = [method.settings for method in benchmark.methods_of(model).values()]
    datasets = [
        dataset
        for reader in benchmark.data.test
        for dataset in reader.source.model_dump().get("datasets") or ["one", "another"]
    ]
    symbols = [f"U+{ord(symbol):04X}" for symbol in benchmark.symbols]
    pairs = islice(permutations(symbols, 2), MOST_CONFUSIONS)
    analyses = ("confusions", "perplexity", "mix", "uncertainty", "published")
    return FullSize(
        benchmarks=(name,),
        models=(model,),
        ece={method: 0.2 / place for place, method in enumerate(seeds, 1)},
        seeds=seeds,
        recommended=tuple(benchmark.with_recipe(model)),
        settings=tuple(f"alpha={n}" for n in range(1 + sum(map(len, grids)) // len(grids))),
        datasets=tuple(datasets),
        corruptions=tuple(benchmark.corruptions),
        curves=tuple(benchmark.on_severity_curve(model)),
        confusions=tuple((*pair, 3, 0.1, 0.5) for pair in pairs),
        empty=tuple(table for table in analyses if not getattr(benchmark.analyses, table)),
    )
