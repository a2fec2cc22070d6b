"""Files that say what is amiss with a training. They pass to the folders that are made from it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from seqcal.files import atomic, read_json, write_json

OUTDATED = "outdated.json"
"""The weights were kept, though the code that trains them has changed."""
DIVERGED = "diverged.json"
"""There are no weights. The folder holds nothing else."""


def diverged(folder: Path) -> bool:
    return (folder / DIVERGED).exists()


def pass_on_divergence(source: Path, *folders: Path) -> None:
    for folder in folders:
        with atomic(folder) as partial:
            write_json(partial / DIVERGED, read_json(source / DIVERGED))


def survivors(folders: Sequence[Path], *alongside: Sequence[Any]) -> list[list[Any]]:
    """The runs' folders, and lists that have an item for each, without the runs that diverged."""
    kept = [place for place, folder in enumerate(folders) if not diverged(folder)]
    return [[items[place] for place in kept] for items in (folders, *alongside)]
