"""Plans the jobs that train and run models. A method's arguments are its rule's wildcards."""

from pathlib import Path
from typing import Any

from seqcal.calibrators.decoding import Decoding
from seqcal.catalog import METHODS
from seqcal.errors import InputError
from seqcal.names import RECOMMENDED
from seqcal.pipeline.benchmark import Run
from seqcal.pipeline.context import Context
from seqcal.pipeline.job import Inputs, Job
from seqcal.pipeline.needs import of_training


class LearningPlan(Context):
    def base(self, benchmark: str, model: str) -> Job:
        config = self.benchmarks[benchmark]
        schedule = config.models[model].base or config.base
        settings: dict[str, Any] = dict(method="nll", options={}, schedule=schedule, seed=self.seed)
        return self._training(benchmark, model, settings, {})

    def imported(self, benchmark: str, model: str) -> Job:
        network = self.benchmarks[benchmark].models[model]
        settings, uses = {"card": self._card(benchmark, model)}, [network.entry.target]
        if twin := self.benchmarks[benchmark].twin_of(model):
            shared = {"source": self.base_weights(benchmark, twin)}
            return Job("import_weights", shared, settings, uses)
        source = self.data_root / Path(network.weights or "").expanduser()
        file = source / "weights.safetensors" if source.is_dir() else source
        if not file.is_file():
            raise InputError(f"{file}: the weights of '{model}' are not there; is data_root right?")
        # Snakemake would miss a file that is replaced by an older one.
        stamp = file.stat().st_size, file.stat().st_mtime_ns
        return Job("import_weights", {"source": str(file)}, settings, uses, stamp=stamp)

    def finetune(self, benchmark: str, model: str, run: str, setting: str) -> Job:
        config, (method, repeat) = self.benchmarks[benchmark], Run.parse(run)
        loss, names = config.methods_of(model)[method], {"benchmark": benchmark, "model": model}
        lists = [self.layout.lists[kind] for kind in loss.needs if config.mining.counts.get(kind)]
        confusions = self.layout.confusions.format(**names)
        inputs: Inputs = {
            "start": self.base_weights(benchmark, model),
            "mined": [path.format(benchmark=benchmark) for path in lists],
            "confusions": confusions if "confusions" in loss.needs else [],
            "choice": self.layout.choice.format(**names, run=method) if repeat else [],
        }
        settings = {
            "method": loss.use,
            "options": {} if repeat else loss.settings[setting],
            "schedule": config.finetune,
            "seed": self.seed + repeat,
        }
        return self._training(benchmark, model, settings, inputs)

    def calibrate(self, benchmark: str, model: str, run: str) -> Job:
        config, method = self.benchmarks[benchmark], Run.parse(run).method
        calibrators = config.calibrators_of(method)
        ngrams = self.layout.ngrams.format(benchmark=benchmark)
        settings = {
            "grid": config.grid_of(model, Run.parse(run)),
            "calibrators": {name: each.use for name, each in calibrators.items()},
            "decoding": config.model_dump(include=set(Decoding.model_fields)),
        }
        inputs: Inputs = {
            "data": self.stores[benchmark].validation,
            "weights": self.weights_of(benchmark, model, Run.parse(run)),
            "ngrams": ngrams if method in config.with_recipe(model) else [],
        }
        uses = [each.entry.target for each in calibrators.values()]
        return Job("calibrate", inputs, settings, uses)

    def check(self, benchmark: str, model: str) -> Job:
        names, stores = {"benchmark": benchmark, "model": model}, self.stores[benchmark].checked
        methods = self.benchmarks[benchmark].with_recipe(model)
        inputs: Inputs = {
            "data": list(stores.values()),
            "models": [self.layout.calibrated.format(**names, run=each) for each in methods],
        }
        settings = {"names": names, "methods": methods, "conditions": list(stores)}
        return Job("infer_check", inputs, settings)

    def test(self, benchmark: str, model: str, run: str, curve: bool = False) -> Job:
        conditions = self.stores[benchmark].curve if curve else self.stores[benchmark].conditions
        inputs: Inputs = {
            "data": [condition.store for condition in conditions.values()],
            "model": self.layout.calibrated.format(benchmark=benchmark, model=model, run=run),
        }
        # The curve plots the raw confidence, and this calibrator is not free.
        calibrators = self.benchmarks[benchmark].calibrators.items()
        skip = [name for name, each in calibrators if curve and each.use == RECOMMENDED]
        return Job("infer_test", inputs, {"conditions": list(conditions), "skip": skip})

    def _training(
        self, benchmark: str, model: str, settings: dict[str, Any], inputs: Inputs
    ) -> Job:
        network = self.benchmarks[benchmark].models[model]
        uses = [network.entry.target, METHODS[settings["method"]].target]
        inputs = {"data": self.stores[benchmark].train, **inputs}
        is_base, outdated = "start" not in inputs, self.experiment.outdated_weights
        keep = outdated == "keep" or (outdated == "keep-base" and is_base)
        settings = {"card": self._card(benchmark, model), **settings, "keep_outdated": keep}
        processes = self.experiment.processes if is_base else 1
        on_gpus = self.experiment.device == "cuda"
        needs = of_training(network, settings["schedule"].samples, on_gpus, processes)
        return Job("train", inputs, settings, uses, needs=needs)

    def _card(self, benchmark: str, model: str) -> dict[str, Any]:
        config = self.benchmarks[benchmark]
        network = config.models[model].model_dump(include={"use", "options"})
        return network | config.model_dump(include={"symbols", "max_length"})
