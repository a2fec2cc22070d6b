"""Refuses a prepared store whose results would mislead."""

import sqlite3
from collections import Counter
from contextlib import closing

from seqcal.data.sieve import Split
from seqcal.data.store import KEPT, Outcomes, Store
from seqcal.errors import InputError
from seqcal.names import POOL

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


def check_store(split: Split, store: Store) -> None:
    _check_ids(split, store)
    _check_datasets(split, store.outcomes)
    if split == "test":
        _check_test_labels(store)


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
        if split == "test" and dataset == POOL:
            raise InputError(
                f"a test set can't be named '{POOL}', which in the results means the pool"
            )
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
