"""An experiment as the Snakefile sees it: paths, and the jobs of each rule."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from seqcal.pipeline.config import read_config
from seqcal.pipeline.data_plan import DataPlan
from seqcal.pipeline.fingerprint import PACKAGE
from seqcal.pipeline.job import Jobs
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.learning_plan import LearningPlan
from seqcal.pipeline.study_plan import StudyPlan

# glibc would hand each step's large buffers back to the kernel, and fault them in again.
KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**31), "MALLOC_MMAP_THRESHOLD_": str(2**30)}


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: str) -> None:
        self.experiment = experiment = read_config(config, origin)
        self.paths = paths = Layout(experiment.name)
        self.gpus = int(experiment.device == "cuda")

        data = DataPlan(experiment, paths)
        self.store = Jobs(data.job)

        learning = LearningPlan(experiment, paths, data.stores)
        self.base = Jobs(learning.base)
        self.language_model = Jobs(learning.language_model)
        self.perception = Jobs(learning.perception)
        self.semantic = Jobs(learning.semantic)
        self.finetune = Jobs(learning.finetune)
        self.validation = Jobs(learning.validation)
        self.calibrate = Jobs(learning.calibrate)
        self.test = Jobs(learning.test)

        study = StudyPlan(experiment, paths, data.stores, config)
        self.select = Jobs(study.select)
        self.measure = Jobs(study.measure)
        self.compare = Jobs(study.compare)
        self.collect = Jobs(study.collect)
        self.describe = Jobs(study.describe)
        self.report = Jobs(study.report)
        self.templates = study.templates

    def environment(self, conda: bool) -> dict[str, str]:
        """What the rules' commands read. Unlike parameters, a change here reruns nothing."""
        variables = KEEP_FREED_MEMORY | {
            "SEQCAL_PYTHON": "python" if conda else sys.executable,
            "SEQCAL_DEVICE": self.experiment.device,
            "SEQCAL_DATA_ROOT": str(self.experiment.data_root.expanduser()),
        }
        if conda:
            search = [str(_seqcal_alone()), os.environ.get("PYTHONPATH", "")]
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, search))
        return variables


def _seqcal_alone() -> Path:
    """A folder that offers a conda environment this seqcal, and none of the packages beside it."""
    link = Path(".snakemake/library/seqcal").absolute()
    if link.resolve() != PACKAGE.resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(PACKAGE)
    return link.parent
