"""Plans the jobs that choose, measure and report. A method's arguments are its rule's wildcards."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import yaml

from seqcal.pipeline.config import BASE, Benchmark, Experiment
from seqcal.pipeline.data_plan import Stores
from seqcal.pipeline.fingerprint import PACKAGE, files_fingerprint, fingerprint
from seqcal.pipeline.job import Job
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.parts import Part

LABEL_RULE = (
    "A label keeps the symbols of the alphabet. Other characters are folded by case, accent and "
    "width, and dropped if that gives no symbol. A prediction is correct if it equals the label."
)
# These say where and how fast a run goes, not what it finds. A path also tells of its machine.
MACHINE_KEYS = ("data_root", "device", "threads")


class StudyPlan:
    def __init__(
        self,
        experiment: Experiment,
        layout: Layout,
        stores: dict[str, Stores],
        config: Mapping[str, Any],
    ) -> None:
        self._experiment, self._layout, self._stores = experiment, layout, stores
        self._config = {key: value for key, value in config.items() if key not in MACHINE_KEYS}

    def select(self, **names: str) -> Job:
        methods = self._experiment.benchmarks[names["benchmark"]].methods_of(names["model"])
        grid = {BASE: {}} if names["method"] == BASE else methods[names["method"]].settings
        inputs = {"predictions": self._layout.validation.format(**names)}
        return Job("select", inputs, {"names": names, "grid": grid})

    def measure(self, **names: str) -> Job:
        layout = self._layout
        inputs = {"predictions": layout.test, "choice": layout.choice, "model": layout.model}
        conditions = {
            stem: {"condition": condition.name, "severity": condition.severity}
            for stem, condition in self._stores[names["benchmark"]].conditions.items()
        }
        settings = {"names": names, "seed": self._experiment.seed, "conditions": conditions}
        return Job("measure", {key: path.format(**names) for key, path in inputs.items()}, settings)

    def compare(self, **names: str) -> Job:
        methods = self._methods(**names)
        inputs = {"predictions": [self._layout.test.format(**names, method=m) for m in methods]}
        return Job("compare", inputs, {"names": names, "methods": methods})

    def collect(self, table: str) -> Job:
        pattern = self._layout.parts.get(table, self._layout.comparisons)
        parts = [
            pattern.format(benchmark=benchmark, model=model, method=method)
            for benchmark, config in self._experiment.benchmarks.items()
            for model in config.models
            for method in self._methods(benchmark, model)
        ]
        return Job("collect", {"parts": list(dict.fromkeys(parts))})

    def describe(self) -> Job:
        benchmarks = self._experiment.benchmarks
        described = {name: self._described(name, config) for name, config in benchmarks.items()}
        experiment = {
            "name": self._experiment.name,
            "benchmarks": described,
            "versions": {"seqcal": version("seqcal")},
            "code": self._code_behind_results(),
            "config": yaml.safe_dump(
                self._config, sort_keys=False, default_flow_style=None, allow_unicode=True
            ),
        }
        read = [
            path for b in described.values() for k in ("data", "models") for path in b[k].values()
        ]
        inputs = [*read, self._layout.table.format(table="metrics")]
        return Job("describe", {"described": inputs}, {"experiment": experiment})

    def report(self) -> Job:
        return Job("report", {"tables": self._layout.tables})

    @property
    def templates(self) -> str:
        return files_fingerprint(PACKAGE / "report" / "templates")

    def _methods(self, benchmark: str, model: str) -> list[str]:
        return [BASE, *self._experiment.benchmarks[benchmark].methods_of(model)]

    def _described(self, name: str, config: Benchmark) -> dict[str, Any]:
        stores = self._stores[name]
        return {
            "synthetic_train": any(reader.source.synthetic for reader in config.data.train),
            "synthetic_test": any(reader.source.synthetic for reader in config.data.test),
            "label_rule": LABEL_RULE,
            "data": {"train": stores.train, "validation": stores.validation, "test": stores.test},
            "models": {m: self._layout.base.format(benchmark=name, model=m) for m in config.models},
        }

    def _code_behind_results(self) -> str:
        stages = {path.stem for path in (PACKAGE / "stages").glob("[!_]*.py")} - {"report"}
        targets = {f"seqcal.stages.{stage}" for stage in stages}
        for config in self._experiment.benchmarks.values():
            parts = [*config.data.train, *config.data.validation, *config.data.test]
            groups: list[Mapping[str, Part]] = [
                config.models,
                config.corruptions,
                config.calibrators,
            ]
            groups += [config.methods_of(model) for model in config.models]
            targets |= {part.entry.target for part in parts}
            targets |= {part.entry.target for group in groups for part in group.values()}
        return fingerprint(*sorted(targets))
