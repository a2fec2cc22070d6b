"""Lets a run start after one that was killed, and keeps it off one that is still going."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from seqcal.errors import InputError
from seqcal.locks import lock, named
from seqcal.pipeline.layout import CACHE

LOCK_FOLDER = Path(".snakemake/seqcal/.locks")
SNAKEMAKES_LOCKS = Path(".snakemake/locks")


def clear_stale_locks() -> None:
    """Snakemake's locks are plain files, which outlive a killed run. Ours tells if any is alive."""
    if lock(LOCK_FOLDER / "any", wait=False):
        shutil.rmtree(SNAKEMAKES_LOCKS, ignore_errors=True)
    lock(LOCK_FOLDER / "any", shared=True)


def claim(experiment: str, to_make: Iterable[str]) -> None:
    """A run that ends removes all of Snakemake's locks, those of other experiments too."""
    if not lock(LOCK_FOLDER / f"{experiment}.run", wait=False):
        raise InputError(f"the experiment '{experiment}' is already running in this folder")
    for path in to_make:
        if path.startswith(CACHE) and not lock(LOCK_FOLDER / f"{named(path)}.cache", wait=False):
            raise InputError(f"another experiment has yet to make {path}; run again once it has")
