"""An experiment as the Snakefile sees it: paths, and the jobs of each rule."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from seqcal.pipeline.config import read_config
from seqcal.pipeline.data_plan import DataPlan
from seqcal.pipeline.job import Jobs
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.learning_plan import LearningPlan
from seqcal.pipeline.mining_plan import MiningPlan
from seqcal.pipeline.report_plan import ReportPlan
from seqcal.pipeline.study_plan import StudyPlan


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: str) -> None:
        self.experiment = experiment = read_config(config, origin)
        self.paths = Layout(experiment.name)
        self.gpus = int(experiment.device == "cuda")

        data = DataPlan(experiment, self.paths)
        self.store = Jobs(data.job)
        context = experiment, self.paths, data.stores

        learning = LearningPlan(*context)
        self.base = Jobs(learning.base)
        self.imported = Jobs(learning.imported)
        self.finetune = Jobs(learning.finetune)
        self.calibrate = Jobs(learning.calibrate)
        self.test = Jobs(learning.test)
        self.severities = Jobs(partial(learning.test, curve=True))

        mining = MiningPlan(*context)
        self.language_model = Jobs(mining.language_model)
        self.perception = Jobs(mining.perception)
        self.semantic = Jobs(mining.semantic)
        self.random = Jobs(mining.random)
        self.count_confusions = Jobs(mining.confusions)

        study = StudyPlan(*context)
        self.measure = Jobs(study.measure)
        self.measure_severities = Jobs(partial(study.measure, curve=True))
        self.compare = Jobs(study.compare)
        self.confusions = Jobs(study.confusions)
        self.perplexity = Jobs(study.perplexity)
        self.mix = Jobs(study.mix)

        report = ReportPlan(*context)
        self.collect = Jobs(report.collect)
        self.summarize = Jobs(report.summarize)
        self.published = Jobs(report.published)
        self.describe = Jobs(partial(report.describe, config))
        self.report = Jobs(report.report)

        for name, benchmark in experiment.benchmarks.items():
            for model in (model for model, each in benchmark.models.items() if each.weights):
                learning.imported(name, model)  # refuses missing weights, now and plainly
