"""What the planner of every stage starts from."""

from seqcal.names import BASE
from seqcal.pipeline.benchmark import Run
from seqcal.pipeline.config import Experiment
from seqcal.pipeline.data_plan import Stores
from seqcal.pipeline.layout import Layout


class Context:
    def __init__(self, experiment: Experiment, layout: Layout, stores: dict[str, Stores]) -> None:
        self.name, self.seed = experiment.name, experiment.seed
        self.data_root = experiment.data_root.expanduser()
        self.experiment = experiment
        self.benchmarks = experiment.benchmarks
        self.layout, self.stores = layout, stores

    def base_weights(self, benchmark: str, model: str) -> str:
        config = self.benchmarks[benchmark]
        given = config.models[model].weights or config.twin_of(model)
        pattern = self.layout.imported if given else self.layout.base
        return pattern.format(benchmark=benchmark, model=model)

    def weights_of(self, benchmark: str, model: str, run: Run) -> list[str]:
        """The folder of each setting that a run trains."""
        if run.method == BASE:
            return [self.base_weights(benchmark, model)]
        names = {"benchmark": benchmark, "model": model, "run": run}
        grid = self.benchmarks[benchmark].grid_of(model, run)
        return [self.layout.finetuned.format(**names, setting=each) for each in grid]
