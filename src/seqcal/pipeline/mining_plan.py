"""Plans the jobs that prepare what losses and calibrators need.

A method's arguments are its rule's wildcards.
"""

from typing import Any

from seqcal.names import BASE
from seqcal.pipeline.context import Context
from seqcal.pipeline.job import Job


class MiningPlan(Context):
    def language_model(self, benchmark: str) -> Job:
        config = self.benchmarks[benchmark]
        settings = config.mining.language_model.model_dump()
        settings |= {"symbols": config.symbols, "seed": self.seed}
        settings["keep_outdated"] = self.experiment.outdated_weights != "retrain"
        return Job("train_language_model", {"data": self.stores[benchmark].train}, settings)

    def perception(self, benchmark: str) -> Job:
        model = self.base_weights(benchmark, self.benchmarks[benchmark].miner or "")
        return self._lists(benchmark, "perception", {"model": model}, {})

    def semantic(self, benchmark: str) -> Job:
        config = self.benchmarks[benchmark]
        model = self.layout.language_model.format(benchmark=benchmark)
        settings = config.model_dump(include={"symbols", "max_length"})
        settings |= config.mining.language_model.model_dump(include={"width", "layers"})
        return self._lists(benchmark, "semantic", {"model": model}, settings)

    def random(self, benchmark: str) -> Job:
        settings = self.benchmarks[benchmark].model_dump(include={"symbols", "max_length"})
        return self._lists(benchmark, "random", {}, settings | {"seed": self.seed})

    def confusions(self, benchmark: str, model: str) -> Job:
        predictions = self.layout.validation.format(benchmark=benchmark, model=model, run=BASE)
        symbols = self.benchmarks[benchmark].symbols
        return Job("count_confusions", {"predictions": predictions}, {"symbols": symbols})

    def ngrams(self, benchmark: str) -> Job:
        config = self.benchmarks[benchmark]
        public = config.public_labels or all(each.source.synthetic for each in config.data.train)
        settings = {"symbols": config.symbols, "private": not public}
        return Job("count_ngrams", {"data": self.stores[benchmark].train}, settings)

    def _lists(
        self, benchmark: str, kind: str, inputs: dict[str, str], settings: dict[str, Any]
    ) -> Job:
        config = self.benchmarks[benchmark]
        size = {"samples": config.finetune.samples, "count": config.mining.counts[kind]}
        return Job(f"mine_{kind}", {"data": self.stores[benchmark].train} | inputs, settings | size)
