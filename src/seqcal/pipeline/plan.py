"""An experiment as the Snakefile sees it: paths, and the jobs of each rule."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from seqcal.errors import InputError
from seqcal.pipeline.config import read_config
from seqcal.pipeline.data_plan import DataPlan
from seqcal.pipeline.download_plan import DownloadPlan
from seqcal.pipeline.job import Jobs
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.learning_plan import LearningPlan
from seqcal.pipeline.mining_plan import MiningPlan
from seqcal.pipeline.recovery import claim
from seqcal.pipeline.report_plan import ReportPlan
from seqcal.pipeline.study_plan import StudyPlan


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: str) -> None:
        self.experiment = experiment = read_config(config, origin)
        self.paths = Layout(experiment.name)
        self.gpus = int(experiment.device == "cuda")

        downloads = DownloadPlan(experiment, self.paths)
        data = DataPlan(experiment, self.paths, downloads)
        downloads.refuse_unknown_checksums()
        self.missing = downloads.missing
        self.download_variables = {
            "SEQCAL_DOWNLOADS": json.dumps({"downloads": downloads.downloads})
        }
        self.unpack = Jobs(downloads.unpack)
        self.store = Jobs(data.job)
        self.processes = data.processes
        self.prepared = [
            s for each in data.stores.values() for s in (each.train, each.validation, each.test)
        ]
        context = experiment, self.paths, data.stores
        jobs = partial(Jobs, records=self.paths.records)

        learning = LearningPlan(*context)
        self.base = jobs(learning.base)
        self.imported = jobs(learning.imported)
        self.finetune = jobs(learning.finetune)
        self.calibrate = jobs(learning.calibrate)
        self.check = jobs(learning.check)
        self.test = jobs(learning.test)
        self.severities = jobs(partial(learning.test, curve=True))

        mining = MiningPlan(*context)
        self.language_model = jobs(mining.language_model)
        self.perception = jobs(mining.perception)
        self.semantic = jobs(mining.semantic)
        self.random = jobs(mining.random)
        self.count_confusions = jobs(mining.confusions)
        self.count_ngrams = jobs(mining.ngrams)

        study = StudyPlan(*context)
        self.certify = jobs(study.certify)
        self.measure = jobs(study.measure)
        self.measure_severities = jobs(partial(study.measure, curve=True))
        self.sweeps = jobs(study.sweeps)
        self.measure_check = jobs(study.check)
        self.compare = jobs(study.compare)
        self.claims = jobs(study.claims)
        self.gallery = jobs(study.gallery)
        self.audit = jobs(study.audit)
        self.confusions = jobs(study.confusions)
        self.perplexity = jobs(study.perplexity)
        self.uncertainty = jobs(study.uncertainty)
        self.mix = jobs(study.mix)

        report = ReportPlan(*context)
        self.collect = jobs(report.collect)
        self.summarize = jobs(report.summarize)
        self.published = jobs(report.published)
        self.describe = jobs(partial(report.describe, config))
        self.report = jobs(report.report)

        for name, benchmark in experiment.benchmarks.items():
            for model in (model for model, each in benchmark.models.items() if each.weights):
                learning.imported(name, model)  # refuses missing weights, now and plainly

    def check_start(self, to_make: Iterable[str], local: bool) -> None:
        """Refuse now what would otherwise fail after hours of preparing data."""
        if self.missing:
            raise InputError(self.missing)
        claim(self.experiment.name, to_make)
        if self.gpus and local:
            from seqcal.cards import count_cards  # imports torch

            count_cards(self.experiment.processes)

    def start_records(self) -> None:
        """Date Snakemake's records by a file that every job has as an input.

        Without its records, Snakemake takes any result for up to date, whatever the config says.
        So results older than the records are made again, with trainings from the archive.
        """
        marker = Path(self.paths.records)
        if not marker.exists():
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
