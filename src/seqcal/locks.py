"""Locks that end with their process, however it ends, so that none is ever stale."""

import fcntl
import logging
import os
import signal
import time
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from threading import Thread
from typing import IO

from seqcal.errors import InputError
from seqcal.files import atomic
from seqcal.ownership import PLANNED_AT

LOCKS = "SEQCAL_LOCKS"
"""Names the folder of a pipeline's locks, and is set only for its jobs."""
POLL_SECONDS = 0.5

log = logging.getLogger(__name__)
_held: list[IO[str]] = []


def lock(path: Path, *, wait: bool = True, shared: bool = False) -> bool:
    """Hold `path` until this process ends. False if another does, and we would not wait."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _held.append(path.open("a+"))  # closing any handle on the file would release the lock
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    try:
        # Unlike flock, this holds between the nodes of a cluster, and no child inherits it.
        fcntl.lockf(_held[-1], mode if wait else mode | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        _held.pop().close()
        return False
    return True


def named(output: Path | str) -> str:
    return sha256(os.fsencode(output)).hexdigest()[:16]


def take_over(output: Path) -> None:
    """Become the only writer of `output`. An orphan of a killed run is asked to stop first."""
    own = Path(os.environ[LOCKS], named(output))
    request, newest_run = own.with_suffix(".stop"), own.with_suffix(".planned")
    # An orphan may also start last, from a cluster's queue. A wrong clock must not bar every run.
    planned = float(os.environ[PLANNED_AT])
    if newest_run.exists() and planned < float(newest_run.read_text()) <= time.time():
        raise InputError(f"a later run has taken over {output}")
    with atomic(newest_run) as partial:
        partial.write_text(str(planned))
    if not lock(own, wait=False):
        log.info("an earlier job still writes %s; waiting for it to stop", output)
        request.touch()
        lock(own)
    request.unlink(missing_ok=True)

    def stop_on_request() -> None:
        while not request.exists():
            time.sleep(POLL_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=stop_on_request, daemon=True).start()


def lease(paths: Sequence[Path], count: int) -> list[int]:
    """Wait until `count` of the paths are free, hold them, and give their places."""
    while True:
        taken: list[int] = []
        for place, path in enumerate(paths):
            taken += [place] if lock(path, wait=False) else []
            if len(taken) == count:
                return taken
        for _ in taken:  # or two jobs could wait for each other's
            _held.pop().close()
        time.sleep(POLL_SECONDS)
