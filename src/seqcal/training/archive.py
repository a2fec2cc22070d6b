"""Keeps trained weights where a rerun cannot delete them, and never trains the same ones twice."""

import logging
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from seqcal import team
from seqcal.data.unfinished import key_of, unfinished
from seqcal.files import atomic, copy_model, write_json
from seqcal.locks import lock
from seqcal.marks import OUTDATED
from seqcal.training.checkpoint import Checkpoint

log = logging.getLogger(__name__)

Save = Callable[[Path], None]
"""Writes the result of a training as a folder."""


def train_once(
    learn: Callable[[Checkpoint], Save],
    recipe: object,
    files: Iterable[Path],
    code: str,
    archive: Path,
    out: Path,
    keep_outdated: bool = False,
) -> None:
    """Make `out` a copy of what `learn` makes from this recipe and these files, with this code.

    Snakemake deletes an outdated output, and reruns a job whose inputs were merely written again.
    """
    key = key_of(recipe, files)
    fresh = archive / f"{key}-{code}"
    kept = _look_up(fresh, key, keep_outdated) if team.LEADS else None
    if not team.gather(kept)[0]:
        save = learn(Checkpoint(unfinished(fresh) / "checkpoint.pt"))
        if team.LEADS:
            with atomic(fresh) as partial:
                save(partial)
    if team.LEADS:
        shutil.rmtree(unfinished(kept or fresh), ignore_errors=True)
        with atomic(out) as partial:
            copy_model(kept or fresh, partial)
            if kept and kept != fresh:
                write_json(partial / OUTDATED, {"trained_by": kept.name.partition("-")[2]})


def _look_up(fresh: Path, key: str, keep_outdated: bool) -> Path | None:
    lock(fresh.with_name(f".{fresh.name}.lock"))  # another job may have the very same recipe
    if fresh.is_dir():
        log.info("the same training has run before; using %s", fresh)
        return fresh
    older = max(fresh.parent.glob(f"{key}-*"), key=lambda path: path.stat().st_mtime, default=None)
    if older and keep_outdated:
        log.warning("using %s, which other code trained", older)
        return older
    if older:
        log.warning("other code trained %s; 'outdated_weights: keep' would use it instead", older)
    return None
