"""Turns sources into a store: normalises labels, drops what cannot be used, and counts it."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from seqcal.data.sieve import Sieve
from seqcal.data.soundness import check_store
from seqcal.data.source import Part, Source
from seqcal.data.store import (
    KEPT,
    Outcomes,
    Store,
    outcomes_as_json,
    read_outcomes,
    write_manifest,
    write_shard,
)
from seqcal.data.unfinished import resumable
from seqcal.errors import InputError
from seqcal.files import put_in_place, read_json, write_json

log = logging.getLogger(__name__)


def prepare(
    sources: Sequence[Source], data_root: Path, sieve: Sieve, out: Path, processes: int = 1
) -> None:
    """Goes on from the shards that a killed run for the same `out` had finished."""
    parts = [part for source in sources for part in source.parts(data_root)]
    if not parts:
        raise InputError(f"the {sieve.split} data has no samples")
    with resumable(out) as folder:
        todo = [(n, part) for n, part in enumerate(parts) if not _receipt(folder, n).exists()]
        if kept := len(parts) - len(todo):
            log.info("%s data: resuming after %d shards", sieve.split, kept)
        with ProcessPoolExecutor(processes, get_context("spawn"), _end_with_parent) as pool:
            run = pool.map if min(processes, len(todo)) > 1 else map
            try:
                for done, _ in enumerate(run(partial(_write, folder, sieve), todo), kept + 1):
                    log.info("%s data: %d of %d shards", sieve.split, done, len(parts))
            except BrokenProcessPool:  # not as an InputError, which would discard the shards
                raise OSError(
                    f"a process that prepared the {sieve.split} data was killed, perhaps for lack "
                    "of memory; run again, with fewer cores, to go on from the finished shards"
                ) from None
        outcomes = Outcomes()
        for shard in range(len(parts)):
            outcomes += read_outcomes(read_json(_receipt(folder, shard)))
        write_manifest(folder, len(parts), outcomes)
        check_store(sieve.split, Store(folder))
    for (dataset, outcome), count in outcomes.items():
        log.info("%s data: %s: %d %s", sieve.split, dataset, count, outcome)


def _receipt(folder: Path, shard: int) -> Path:
    """Written after its shard, so it shows that the shard is whole."""
    return folder.with_name(f"{shard:05d}.json")


def _end_with_parent() -> None:
    """A worker would outlive a killed job, and go on writing while the next one resumes."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    Thread(target=watch, args=[parent_process()], daemon=True).start()


def _write(folder: Path, sieve: Sieve, numbered: tuple[int, Part]) -> None:
    shard, part = numbered
    kept, outcomes = [], Outcomes()
    for raw in part():
        sample = sieve.sift(raw)
        outcomes[sample.dataset, sample.left_out or KEPT] += 1
        if not sample.left_out:
            kept.append(sample)
    # Written aside, so that a killed writer leaves nothing in the store.
    with TemporaryDirectory(dir=folder.parent) as aside:
        write_shard(Path(aside), shard, kept)
        for path in list(Path(aside).iterdir()):
            put_in_place(path, folder / path.name)
    write_json(_receipt(folder, shard), outcomes_as_json(outcomes))
