"""`seqcal run`: the pipeline, from any folder."""

import os
import sys
from pathlib import Path

from seqcal.ownership import PACKAGE

# A wheel holds the workflow within the package. An editable install leaves it in the checkout.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
CORES_FLAGS = ("--cores", "-c", "--jobs", "-j", "--profile")


def run() -> None:
    """Run an experiment, here. All arguments go to Snakemake.

    The config is --configfile FILE, or else ./config.yaml, or else the built-in demonstration.
    The built-in configs, such as config/workstation.yaml, can be named from any folder.
    """
    # From argv, since the parser drops the "--" that Snakemake needs after a list of values.
    arguments = [_built_in(argument) for argument in sys.argv[sys.argv.index("run") + 1 :]]
    if not any(argument.startswith(CORES_FLAGS) for argument in arguments):
        arguments = ["--cores", "all", *arguments]
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, [*snakemake, "--rerun-incomplete", *arguments])


def _built_in(argument: str) -> str:
    flag, equals, path = argument.rpartition("=")
    shipped = path.startswith(("config/", "workflow/")) and (WORKFLOW / path).exists()
    return f"{flag}{equals}{WORKFLOW / path}" if shipped and not Path(path).exists() else argument
