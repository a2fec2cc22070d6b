"""`seqcal run`: the pipeline, from any folder."""

import os
import sys
from pathlib import Path

import typer

PACKAGE = Path(__file__).parents[1]
# A wheel holds the workflow within the package. An editable install leaves it in the checkout.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
CORES_FLAGS = ("--cores", "-c", "--jobs", "-j", "--profile")


def run(context: typer.Context) -> None:
    """Run an experiment, here. All arguments go to Snakemake.

    The config is --configfile FILE, or else ./config.yaml, or else the built-in demonstration.
    The built-in configs, such as config/workstation.yaml, can be named from any folder.
    """
    arguments = [_built_in(argument) for argument in context.args]
    if not any(argument.startswith(CORES_FLAGS) for argument in arguments):
        arguments = ["--cores", "all", *arguments]
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, [*snakemake, *arguments])


def _built_in(argument: str) -> str:
    shipped = argument.startswith(("config/", "workflow/")) and (WORKFLOW / argument).exists()
    return str(WORKFLOW / argument) if shipped and not Path(argument).exists() else argument
