"""Turns sources into a store: normalises labels, drops what cannot be used, and counts it."""

import logging
import os
import sqlite3
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from seqcal.data.sieve import Sieve, Split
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

STANDARD_TEST_SIZES = {
    "IIIT5k_3000": 3000,
    "SVT": 647,
    "IC03_860": 860,
    "IC03_867": 867,
    "IC13_857": 857,
    "IC13_1015": 1015,
    "IC15_1811": 1811,
    "IC15_2077": 2077,
    "SVTP": 645,
    "CUTE80": 288,
    "Fudan_scene_test": 63_646,
    "AISHELL1_test": 7176,
}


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
        _check_ids(sieve.split, Store(folder))
        _check_datasets(sieve.split, outcomes)
        if sieve.split == "test":
            _check_test_labels(Store(folder))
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


def _check_ids(split: Split, store: Store) -> None:
    """Ids seed the corruptions and pair one method's predictions with another's."""
    with closing(sqlite3.connect("")) as database:  # sorts on disk, in constant memory
        database.execute("CREATE TABLE samples (id TEXT)")
        for ids in store.column_by_shard("id"):
            database.executemany("INSERT INTO samples VALUES (?)", zip(ids.to_pylist()))
        query = "SELECT id FROM samples GROUP BY id HAVING count(*) > 1 LIMIT 1"
        repeated = database.execute(query).fetchone()
    if repeated:
        raise InputError(
            f"the {split} data holds the sample '{repeated[0]}' more than once; "
            "list each source once, and give each dataset a name of its own"
        )


def _check_datasets(split: Split, outcomes: Outcomes) -> None:
    for dataset in dict.fromkeys(name for name, _ in outcomes):
        counts = Counter({why: n for (name, why), n in outcomes.items() if name == dataset})
        found = ", ".join(f"{count} {why}" for why, count in counts.items())
        if not counts[KEPT]:
            raise InputError(f"the {split} set '{dataset}' has no usable sample: {found}")
        if split == "test" and dataset == "all":
            raise InputError("a test set can't be named 'all', which in the results means the pool")
        standard = STANDARD_TEST_SIZES.get(dataset.rpartition("/")[2])
        if split == "test" and standard and counts[KEPT] != standard:
            raise InputError(
                f"the test set '{dataset}' should have {standard} samples, but has {found}; "
                "copy it again, or give it another name if it is not the standard set"
            )


def _check_test_labels(store: Store) -> None:
    """Empty labels stay in a test set, where a model that writes nothing would get them right."""
    datasets, labels = (store.index[name].to_pylist() for name in ("dataset", "label"))
    empty = Counter(dataset for dataset, label in zip(datasets, labels, strict=True) if not label)
    for dataset, count in empty.items():
        if 2 * count > (kept := store.outcomes[dataset, KEPT]):
            raise InputError(
                f"the test set '{dataset}' has {kept} labels, of which {count} hold no symbol of "
                "the alphabet; set 'language' or 'symbols' to suit it"
            )
