"""Plans the jobs that measure and analyse. A method's arguments are its rule's wildcards."""

from collections.abc import Mapping
from typing import Any

from seqcal.calibrators.decoding import Decoding
from seqcal.names import CLEAN
from seqcal.pipeline.analyses import Uncertainty
from seqcal.pipeline.benchmark import Run
from seqcal.pipeline.context import Context
from seqcal.pipeline.data_plan import Condition
from seqcal.pipeline.job import Job


class StudyPlan(Context):
    def certify(self, benchmark: str, model: str, run: str) -> Job:
        config, names = self.benchmarks[benchmark], {"benchmark": benchmark, "model": model}
        inputs = {
            "calibrated": self.layout.calibrated.format(**names, run=run),
            "check": self.layout.check.format(**names, run=run),
        }
        calibrators = config.calibrators_of(Run.parse(run).method)
        uses = [each.entry.target for each in calibrators.values()]
        return Job("certify", inputs, config.model_dump(include={"max_error", "level"}), uses)

    def measure(self, benchmark: str, model: str, run: str, curve: bool = False) -> Job:
        names, (method, repeat) = {"benchmark": benchmark, "model": model}, Run.parse(run)
        config = self.benchmarks[benchmark]
        predictions = self.layout.severities if curve else self.layout.test
        inputs = {
            "predictions": predictions.format(**names, run=run),
            "choice": self.layout.choice.format(**names, run=method),
            "model": self.layout.calibrated.format(**names, run=run),
        }
        conditions = self.stores[benchmark].curve if curve else self.stores[benchmark].conditions
        settings = {
            "names": names | {"method": method},
            "seed": self.seed + repeat,
            "conditions": _described(conditions),
            "per_dataset": not curve,
            # Spoken digits, or Chinese: a transcript without spaces is still many words.
            "symbols_are_words": config.data.medium == "audio" and " " not in config.symbols,
        }
        return Job("measure", inputs, settings)

    def sweeps(self, benchmark: str, model: str) -> Job:
        config, names = self.benchmarks[benchmark], {"benchmark": benchmark, "model": model}
        runs = [run for run in config.runs_of(model) if not run.repeat]
        inputs = {"predictions": [self.layout.validation.format(**names, run=run) for run in runs]}
        grids = {run.method: config.grid_of(model, run) for run in runs}
        return Job("measure_sweeps", inputs, {"names": names, "grids": grids})

    def check(self, benchmark: str, model: str) -> Job:
        names = {"benchmark": benchmark, "model": model}
        settings = {
            "names": names,
            "methods": self.benchmarks[benchmark].with_recipe(model),
            "conditions": list(self.stores[benchmark].checked),
        }
        return Job("measure_check", {"predictions": self.layout.checked.format(**names)}, settings)

    def compare(self, benchmark: str, model: str) -> Job:
        return self._across_runs("compare", benchmark, model, {}, {}, every_seed=True)

    def audit(self, benchmark: str, model: str) -> Job:
        names, layout = {"benchmark": benchmark, "model": model}, self.layout
        runs = self.benchmarks[benchmark].runs_of(model)
        inputs = {
            name: [pattern.format(**names, run=run) for run in runs]
            for name, pattern in {"checks": layout.check, "models": layout.model}.items()
        }
        settings = {
            "seeds": [self.seed + run.repeat for run in runs],
            "conditions": _described(self.stores[benchmark].conditions),
        }
        return self._across_runs("audit", benchmark, model, inputs, settings, every_seed=True)

    def claims(self, benchmark: str, model: str) -> Job:
        config, names = self.benchmarks[benchmark], {"benchmark": benchmark, "model": model}
        pssr = [run for run in config.runs_of(model) if run.method == "pssr"]
        inputs = {
            "temperatures": [
                self.layout.of_run("temperatures").format(**names, run=r) for r in pssr
            ],
            "validation": [self.layout.validation.format(**names, run=run) for run in pssr[:1]],
        }
        mix, grid = config.analyses.mix, config.methods_of(model)["pssr"].settings if pssr else {}
        settings = {
            "conditions": list(self.stores[benchmark].conditions),
            "grid": {name: options for name, options in grid.items() if "alpha" in options},
            "easy_and_hard": mix and (mix.easy, mix.hard),
        }
        return self._across_runs(
            "weigh_claims", benchmark, model, inputs, settings, every_seed=True
        )

    def gallery(self, benchmark: str, model: str) -> Job:
        names = {"benchmark": benchmark, "model": model}
        mistakes = self.layout.of_model("mistakes").format(**names)
        inputs = {"data": self.stores[benchmark].test, "mistakes": mistakes}
        return Job("illustrate", inputs, {"names": names})

    def confusions(self, benchmark: str, model: str) -> Job:
        inputs = {"data": self.stores[benchmark].test, "model": self.base_weights(benchmark, model)}
        return Job(
            "analyse_confusions", inputs, {"names": {"benchmark": benchmark, "model": model}}
        )

    def perplexity(self, benchmark: str, model: str) -> Job:
        config = self.benchmarks[benchmark]
        inputs = {"model": self.layout.language_model.format(benchmark=benchmark)}
        settings = config.mining.language_model.model_dump(include={"width", "layers"})
        settings["symbols"] = config.symbols
        return self._across_runs("analyse_perplexity", benchmark, model, inputs, settings)

    def mix(self, benchmark: str, model: str) -> Job:
        settings = self.benchmarks[benchmark].analyses.model_dump()["mix"]
        return self._across_runs("analyse_mix", benchmark, model, {}, settings)

    def uncertainty(self, benchmark: str, model: str) -> Job:
        config, names = self.benchmarks[benchmark], {"benchmark": benchmark, "model": model}
        wanted, runs = config.analyses.uncertainty or Uncertainty(), config.uncertainty_runs(model)
        every = self.stores[benchmark].conditions
        conditions = {name: every[name] for name in (CLEAN, *wanted.corruptions)}
        inputs = {
            "data": [condition.store for condition in conditions.values()],
            "models": [self.layout.calibrated.format(**names, run=run) for run in runs],
        }
        settings = {
            "names": names,
            "methods": [run.method for run in runs],
            "conditions": _described(conditions),
            "passes": wanted.passes,
            "seed": self.seed,
            "decoding": config.model_dump(include=set(Decoding.model_fields)),
        }
        return Job("analyse_uncertainty", inputs, settings)

    def _across_runs(
        self,
        stage: str,
        benchmark: str,
        model: str,
        inputs: Mapping[str, str | list[str]],
        settings: dict[str, Any],
        every_seed: bool = False,
    ) -> Job:
        names = {"benchmark": benchmark, "model": model}
        runs = [r for r in self.benchmarks[benchmark].runs_of(model) if every_seed or not r.repeat]
        predictions = [self.layout.test.format(**names, run=run) for run in runs]
        settings = settings | {"names": names, "methods": [run.method for run in runs]}
        return Job(stage, {"predictions": predictions, **inputs}, settings)


def _described(conditions: dict[str, Condition]) -> dict[str, dict[str, Any]]:
    return {stem: {"condition": c.name, "severity": c.severity} for stem, c in conditions.items()}
