"""Where long jobs keep their work, so that they can go on after being killed."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import file_digest, sha256
from pathlib import Path

from seqcal.errors import InputError
from seqcal.files import put_in_place


def unfinished(out: Path) -> Path:
    """Beside `out`, which Snakemake deletes. Its name must change with whatever makes it."""
    return out.with_name(f".{out.name}.unfinished")


def key_of(recipe: object, files: Iterable[Path]) -> str:
    """A name for the work that comes from these settings, and from the content of these files."""
    key = sha256(json.dumps(recipe, sort_keys=True).encode())
    for path in files:
        with path.open("rb") as file:
            key.update(file_digest(file, "sha256").digest())
    return key.hexdigest()[:12]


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
    put_in_place(folder, out)
    shutil.rmtree(work)
