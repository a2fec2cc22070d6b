"""What the rules' commands read from their environment. Unlike parameters, it reruns nothing."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from shutil import which

from seqcal.errors import InputError
from seqcal.locks import LOCKS
from seqcal.ownership import PACKAGE
from seqcal.pipeline.config import Experiment
from seqcal.pipeline.recovery import LOCK_FOLDER

# glibc would hand each step's large buffers back to the kernel, and fault them in again.
KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**31), "MALLOC_MMAP_THRESHOLD_": str(2**30)}
TORCHRUN = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node {}"


def variables(experiment: Experiment, conda: bool) -> dict[str, str]:
    python = "python" if conda else sys.executable
    found = KEEP_FREED_MEMORY | {
        "SEQCAL_PYTHON": python,
        "SEQCAL_IMGAUG_PYTHON": python if conda else _imgaug_python(experiment),
        "SEQCAL_DEVICE": experiment.device,
        "SEQCAL_THREADS": str(experiment.threads),
        "SEQCAL_TORCHRUN": TORCHRUN.format(experiment.processes)
        if experiment.processes > 1
        else "",
        "SEQCAL_CHECKPOINT_SECONDS": str(experiment.checkpoint_seconds),
        LOCKS: str(LOCK_FOLDER),
        "SEQCAL_DATA_ROOT": str(experiment.data_root.expanduser()),
    }
    if conda or experiment.imgaug_python:
        search = [str(_seqcal_alone()), os.environ.get("PYTHONPATH", "")]
        found["PYTHONPATH"] = os.pathsep.join(filter(None, search))
    return found


def _imgaug_python(experiment: Experiment) -> str:
    if given := experiment.imgaug_python:
        if not (python := which(given.expanduser())):
            raise InputError(f"imgaug_python: '{given}' is not a program")
        return str(python)
    for benchmark in experiment.benchmarks.values():
        for name, corruption in benchmark.corruptions.items():
            if "imgaug" in corruption.entry.tags and not find_spec("imgaug"):
                raise InputError(
                    f"the corruption '{name}' needs imgaug: pass --sdm conda, or install seqcal's "
                    "extra 'imgaug' in another environment and set imgaug_python to its python"
                )
    return sys.executable


def _seqcal_alone() -> Path:
    """A folder that offers another environment this seqcal, and none of the packages beside it."""
    link = Path(".snakemake/library/seqcal").absolute()
    if link.resolve() != PACKAGE.resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(PACKAGE)
    return link.parent
