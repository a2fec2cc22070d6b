"""Plans the jobs that train and run models. A method's arguments are its rule's wildcards."""

from typing import Any

from seqcal.catalog import METHODS
from seqcal.pipeline.config import BASE, Experiment
from seqcal.pipeline.data_plan import Stores
from seqcal.pipeline.job import Job
from seqcal.pipeline.layout import Layout
from seqcal.training.schedule import Schedule


class LearningPlan:
    def __init__(self, experiment: Experiment, layout: Layout, stores: dict[str, Stores]) -> None:
        self._benchmarks, self._seed = experiment.benchmarks, experiment.seed
        self._layout, self._stores = layout, stores

    def base(self, benchmark: str, model: str) -> Job:
        config = self._benchmarks[benchmark]
        schedule = config.models[model].base or config.base
        return self._training(benchmark, model, "nll", {}, schedule, {})

    def finetune(self, benchmark: str, model: str, method: str, setting: str) -> Job:
        config = self._benchmarks[benchmark]
        loss = config.methods_of(model)[method]
        lists = {
            self._layout.perception: config.mining.perception,
            self._layout.semantic: config.mining.semantic,
        }
        mined = [path.format(benchmark=benchmark) for path, count in lists.items() if count]
        inputs: dict[str, str | list[str]] = {
            "start": self._layout.base.format(benchmark=benchmark, model=model),
            "mined": mined if loss.needs_mining else [],
        }
        options = loss.settings[setting]
        return self._training(benchmark, model, loss.use, options, config.finetune, inputs)

    def language_model(self, benchmark: str) -> Job:
        config = self._benchmarks[benchmark]
        settings = config.mining.language_model.model_dump()
        settings |= {"symbols": config.symbols, "seed": self._seed}
        return Job("train_language_model", {"data": self._stores[benchmark].train}, settings)

    def perception(self, benchmark: str) -> Job:
        config = self._benchmarks[benchmark]
        model = self._layout.base.format(benchmark=benchmark, model=config.miner)
        settings = {"samples": config.finetune.samples, "count": config.mining.perception}
        inputs = {"data": self._stores[benchmark].train, "model": model}
        return Job("mine_perception", inputs, settings)

    def semantic(self, benchmark: str) -> Job:
        config = self._benchmarks[benchmark]
        model = self._layout.language_model.format(benchmark=benchmark)
        settings = {
            **config.model_dump(include={"symbols", "max_length"}),
            **config.mining.language_model.model_dump(include={"width", "layers"}),
            "samples": config.finetune.samples,
            "count": config.mining.semantic,
        }
        inputs = {"data": self._stores[benchmark].train, "model": model}
        return Job("mine_semantic", inputs, settings)

    def validation(self, benchmark: str, model: str, method: str) -> Job:
        inputs = self._validation_inputs(benchmark, model, method)
        return Job("infer_validation", inputs, {"end_token": self._benchmarks[benchmark].end_token})

    def calibrate(self, benchmark: str, model: str, method: str) -> Job:
        config = self._benchmarks[benchmark]
        choice = self._layout.choice.format(benchmark=benchmark, model=model, method=method)
        inputs = self._validation_inputs(benchmark, model, method) | {"choice": choice}
        calibrators = {name: each.use for name, each in config.calibrators.items()}
        settings = {"calibrators": calibrators, "end_token": config.end_token}
        uses = [each.entry.target for each in config.calibrators.values()]
        return Job("calibrate", inputs, settings, uses)

    def test(self, benchmark: str, model: str, method: str) -> Job:
        conditions = self._stores[benchmark].conditions
        inputs: dict[str, str | list[str]] = {
            "data": [condition.store for condition in conditions.values()],
            "model": self._layout.model.format(benchmark=benchmark, model=model, method=method),
        }
        return Job("infer_test", inputs, {"conditions": list(conditions)})

    def _training(
        self,
        benchmark: str,
        model: str,
        method: str,
        options: dict[str, Any],
        schedule: Schedule,
        inputs: dict[str, str | list[str]],
    ) -> Job:
        config = self._benchmarks[benchmark]
        network = config.models[model]
        card = network.model_dump(include={"use", "options"})
        settings = {
            "card": card | config.model_dump(include={"symbols", "max_length"}),
            "method": method,
            "options": options,
            "schedule": schedule.model_dump(),
            "seed": self._seed,
        }
        uses = [network.entry.target, METHODS[method].target]
        return Job("train", {"data": self._stores[benchmark].train} | inputs, settings, uses)

    def _validation_inputs(
        self, benchmark: str, model: str, method: str
    ) -> dict[str, str | list[str]]:
        names = {"benchmark": benchmark, "model": model, "method": method}
        if method == BASE:
            weights = [self._layout.base.format(**names)]
        else:
            settings = self._benchmarks[benchmark].methods_of(model)[method].settings
            weights = [self._layout.finetuned.format(**names, setting=name) for name in settings]
        return {"data": self._stores[benchmark].validation, "weights": weights}
