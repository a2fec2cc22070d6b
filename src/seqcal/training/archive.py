"""Keeps trained weights where a rerun cannot delete them."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from seqcal.files import atomic


def keep(trained: Path, archive: Path) -> None:
    """Snakemake deletes an outdated output before it reruns the job. A hard link outlives that."""
    with atomic(archive / f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}") as copy:
        shutil.copytree(trained, copy, copy_function=_link)


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # some shared file systems have no hard links
        shutil.copy2(source, target)
