"""Keeps trained weights where a rerun cannot delete them, and never trains the same ones twice."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable
from hashlib import file_digest, sha256
from pathlib import Path

from seqcal.files import atomic

log = logging.getLogger(__name__)


def train_once(
    write: Callable[[Path], None], recipe: object, files: Iterable[Path], archive: Path, out: Path
) -> None:
    """Make `out` a link to the folder that `write` makes from this recipe and these files.

    Snakemake deletes an outdated output, and reruns a job whose inputs were merely written again.
    """
    key = sha256(json.dumps(recipe, sort_keys=True).encode())
    for path in files:
        with path.open("rb") as file:
            key.update(file_digest(file, "sha256").digest())
    kept = archive / key.hexdigest()[:12]
    if kept.is_dir():
        log.info("the same training has run before; using %s", kept)
    else:
        try:
            with atomic(kept) as partial:
                write(partial)
        except OSError:
            if not kept.is_dir():  # otherwise a job with the same recipe finished first
                raise
    with atomic(out) as partial:
        shutil.copytree(kept, partial, copy_function=_link)


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # some shared file systems have no hard links
        shutil.copy2(source, target)
