"""Turns sources into a store: normalises labels, drops what cannot be used, and counts it."""

import logging
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pyarrow.compute as pc

from seqcal.data.sieve import Sieve, Split
from seqcal.data.source import Part, Source
from seqcal.data.store import KEPT, Outcomes, Store, write_manifest, write_shard
from seqcal.errors import InputError
from seqcal.files import atomic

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
}


def prepare(
    sources: Sequence[Source], data_root: Path, sieve: Sieve, out: Path, processes: int = 1
) -> None:
    parts = [part for source in sources for part in source.parts(data_root)]
    if not parts:
        raise InputError(f"the {sieve.split} data has no samples")
    outcomes = Outcomes()
    with atomic(out) as folder, ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        run = pool.map if min(processes, len(parts)) > 1 else map
        for done, counts in enumerate(run(partial(_write, folder, sieve), enumerate(parts)), 1):
            outcomes += counts
            log.info("%s data: %d of %d shards", sieve.split, done, len(parts))
        write_manifest(folder, len(parts), outcomes)
        _check_ids(sieve.split, Store(folder))
        _check_datasets(sieve.split, outcomes)
    for (dataset, outcome), count in outcomes.items():
        log.info("%s data: %s: %d %s", sieve.split, dataset, count, outcome)


def _write(folder: Path, sieve: Sieve, numbered: tuple[int, Part]) -> Outcomes:
    shard, part = numbered
    kept, outcomes = [], Outcomes()
    for raw in part():
        sample = sieve.sift(raw)
        outcomes[sample.dataset, sample.left_out or KEPT] += 1
        if not sample.left_out:
            kept.append(sample)
    write_shard(folder, shard, kept)
    return outcomes


def _check_ids(split: Split, store: Store) -> None:
    """Ids seed the corruptions and pair one method's predictions with another's."""
    ids = pc.value_counts(store.index["id"])
    repeated = ids.field("values").filter(pc.greater(ids.field("counts"), 1))
    if len(repeated):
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
