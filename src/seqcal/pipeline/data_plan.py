"""Plans the stores. Each is named after what makes it, so that experiments share them."""

from typing import NamedTuple

from seqcal.pipeline.config import CLEAN, Benchmark, Experiment
from seqcal.pipeline.fingerprint import digest
from seqcal.pipeline.job import Job
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.parts import Reader


class Condition(NamedTuple):
    name: str
    severity: str | int
    store: str


class Stores(NamedTuple):
    train: str
    validation: str
    test: str
    conditions: dict[str, Condition]
    """By the name of the file that holds the predictions."""


class DataPlan:
    def __init__(self, experiment: Experiment, layout: Layout) -> None:
        self._data_root = experiment.data_root.expanduser()
        self._layout = layout
        self._jobs: dict[str, Job] = {}
        self.stores = {name: self._plan(each) for name, each in experiment.benchmarks.items()}

    def job(self, store: str) -> Job:
        return self._jobs[store]

    def _plan(self, benchmark: Benchmark) -> Stores:
        data = benchmark.data
        test = self._prepared(benchmark, "test", data.test, [])
        validation = self._prepared(benchmark, "validation", data.validation, [test])
        train = self._prepared(benchmark, "train", data.train, [])

        conditions = {CLEAN: Condition(CLEAN, 0, test)}
        for name, corruption in benchmark.corruptions.items():
            settings = {"use": corruption.use, "severity": benchmark.severity}
            job = Job("corrupt", {"clean": test}, settings, [corruption.entry.target])
            store = self._layout.corrupted.format(store=self._register(name, job))
            conditions[name] = Condition(name, benchmark.severity, store)
        return Stores(train, validation, test, conditions)

    def _prepared(
        self, benchmark: Benchmark, split: str, readers: list[Reader], tested: list[str]
    ) -> str:
        settings = {
            "split": split,
            "sources": [{"use": r.use, "options": r.source.model_dump()} for r in readers],
            "symbols": benchmark.symbols,
            "max_length": benchmark.max_length,
        }
        job = Job("prepare", {"tested": tested}, settings, [r.entry.target for r in readers])
        stamps = [reader.source.stamp(self._data_root) for reader in readers]
        return self._layout.store.format(store=self._register(split, job, stamps))

    def _register(self, prefix: str, job: Job, *more: object) -> str:
        name = f"{prefix}-{digest([job.inputs, job.settings, job.code, more])}"
        self._jobs[name] = job
        return name
