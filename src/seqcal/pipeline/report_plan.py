"""Plans the jobs that gather the results. A method's arguments are its rule's wildcards."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

import yaml

from seqcal.ownership import PACKAGE
from seqcal.pipeline.benchmark import Benchmark
from seqcal.pipeline.context import Context
from seqcal.pipeline.fingerprint import fingerprint
from seqcal.pipeline.job import Job
from seqcal.pipeline.layout import AUDITED, CHECKED, COLLECTED
from seqcal.pipeline.parts import Part
from seqcal.stages.quote_paper import FIGURES

TEMPLATES = PACKAGE / "report" / "templates"
LABEL_RULES = {
    "english": "A label keeps the symbols of the alphabet. Other characters are folded by case, "
    "accent and width, and dropped if that gives no symbol.",
    "chinese": "A label is made half-width, lower-case and simplified, and loses its spaces. "
    "A symbol outside the alphabet stays, and so cannot be read.",
}
CORRECT = "A prediction is correct if it equals the label."
OF_EVERY_MODEL = ("sweeps", "comparisons", "claims", *AUDITED)
# These say where and how fast a run goes, not what it finds. A path also tells of its machine.
MACHINE_KEYS = (
    *("data_root", "device", "threads", "processes", "checkpoint_seconds"),
    *("imgaug_python", "mirror", "checksums"),
)


class ReportPlan(Context):
    def collect(self, table: str) -> Job:
        parts = [
            pattern.format(benchmark=benchmark, model=model, run=run)
            for benchmark, config in self.benchmarks.items()
            for model in config.models
            for pattern, run in self._parts(table, benchmark, model)
        ]
        return Job("collect", {"parts": parts})

    def summarize(self) -> Job:
        return Job("summarize", {"metrics": self.layout.whole("metrics")})

    def published(self) -> Job:
        sources = {name: config.analyses.published for name, config in self.benchmarks.items()}
        quoted = {name: source for name, source in sources.items() if source}
        return Job("quote_paper", {}, {"sources": quoted}, files=[FIGURES])

    def describe(self, config: Mapping[str, Any]) -> Job:
        shown = {key: value for key, value in config.items() if key not in MACHINE_KEYS}
        described = {name: self._described(name, each) for name, each in self.benchmarks.items()}
        experiment = {
            "name": self.name,
            "benchmarks": described,
            "versions": {"seqcal": version("seqcal")},
            "code": self._code_behind_results(),
            "config": yaml.safe_dump(
                shown, sort_keys=False, default_flow_style=None, allow_unicode=True
            ),
        }
        read = [store for each in described.values() for store in each["data"].values()]
        read += [
            model["folder"] for each in described.values() for model in each["models"].values()
        ]
        inputs = {
            "described": [*read, *map(self.layout.whole, COLLECTED)],
            "trainings": self._trainings(),
        }
        return Job("describe", inputs, {"experiment": experiment, "graph": self.layout.graph})

    def report(self) -> Job:
        return Job("report", {"tables": self.layout.tables}, files=[TEMPLATES])

    def _parts(self, table: str, benchmark: str, model: str) -> Iterator[tuple[str, object]]:
        """The patterns of one model's parts of a table, each with the run that it is for."""
        config = self.benchmarks[benchmark]
        runs, of_run = config.runs_of(model), self.layout.of_run(table)
        if table in ("metrics", "temperatures"):
            yield from ((of_run, run) for run in runs)
        elif table == "reliability":
            yield from ((of_run, run) for run in runs if not run.repeat)
        elif table in CHECKED:
            if config.with_recipe(model):
                yield self.layout.of_model(table), None
        elif table == "gallery":
            if config.has_gallery:
                yield self.layout.of_model(table), None
        elif table == "uncertainty":
            if config.uncertainty_runs(model):
                yield self.layout.of_model(table), None
        elif table in OF_EVERY_MODEL or getattr(config.analyses, table):
            yield self.layout.of_model(table), None
        if table == "metrics" and self.stores[benchmark].curve:
            of_run = self.layout.of_run("severities")
            yield from ((of_run, method) for method in config.on_severity_curve(model))

    def _trainings(self) -> list[str]:
        folders = []
        for name, config in self.benchmarks.items():
            for model in config.models:
                for run in config.runs_of(model):
                    folders += self.weights_of(name, model, run)
            if config.has_language_model:
                folders.append(self.layout.language_model.format(benchmark=name))
        return folders

    def _described(self, name: str, config: Benchmark) -> dict[str, Any]:
        stores = self.stores[name]
        return {
            "synthetic_train": any(reader.source.synthetic for reader in config.data.train),
            "synthetic_test": any(reader.source.synthetic for reader in config.data.test),
            "language": config.language,
            "label_rule": f"{LABEL_RULES[config.language]} {CORRECT}",
            "severity": config.severity,
            "data": {"train": stores.train, "validation": stores.validation, "test": stores.test},
            "models": {
                model: {"use": network.use, "folder": self.base_weights(name, model)}
                for model, network in config.models.items()
            },
        }

    def _code_behind_results(self) -> str:
        stages = {path.stem for path in (PACKAGE / "stages").glob("[!_]*.py")} - {"report"}
        parts: list[Part] = []
        for config in self.benchmarks.values():
            parts += [*config.data.train, *config.data.validation, *config.data.test]
            parts += [*config.models.values(), *config.corruptions.values()]
            parts += config.calibrators.values()
            parts += [each for model in config.models for each in config.methods_of(model).values()]
        targets = {f"seqcal.stages.{stage}" for stage in stages} | {p.entry.target for p in parts}
        return fingerprint(*sorted(targets))
