"""Where long jobs keep their work, so that they can go on after being killed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seqcal.errors import InputError


def unfinished(out: Path) -> Path:
    """Beside `out`, which Snakemake deletes. Its name must change with whatever makes it."""
    return out.with_name(f".{out.name}.unfinished")


@contextmanager
def resumable(out: Path) -> Iterator[Path]:
    """Give a folder that becomes `out` on success. Its parent is free for notes of progress.

    Bad input would fail again, so only that throws the work away.
    """
    work = unfinished(out)
    folder = work / "content"
    if work.exists() and not folder.exists():  # killed just after the renaming
        shutil.rmtree(work)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    except InputError:
        shutil.rmtree(work)
        raise
    folder.replace(out)
    shutil.rmtree(work)
