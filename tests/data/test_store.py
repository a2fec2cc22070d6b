"""Reading a prepared store."""

import pickle

import pyarrow.parquet as pq
import pytest

from seqcal.data.source import Sample
from seqcal.data.store import Outcomes, Store, write_manifest, write_shard
from seqcal.errors import InputError

SAMPLES = [Sample(f"set/{n}", "set", f"字{n}", bytes([n]) * (n + 1)) for n in range(5)]


@pytest.fixture
def store(tmp_path):
    """Its middle shard is empty, as when all of a part's samples are dropped."""
    for shard, samples in enumerate([SAMPLES[:3], [], SAMPLES[3:]]):
        write_shard(tmp_path, shard, samples)
    write_manifest(tmp_path, 3, Outcomes({("set", "kept"): 5, ("set", "empty label"): 2}))
    return Store(tmp_path)


def test_what_was_written_is_read_back(store):
    assert len(store) == 5
    assert list(store) == SAMPLES
    assert store.outcomes == {("set", "kept"): 5, ("set", "empty label"): 2}


def test_the_digest_follows_the_samples_and_not_how_their_files_were_written(store):
    def digest():
        write_manifest(store.folder, 3, Outcomes())
        return Store(store.folder).digest

    index = store.folder / "00000.parquet"
    pq.write_table(pq.read_table(index), index, compression="zstd")
    assert digest() == store.digest
    for change in [{"label": "x"}, {"data": b"x"}]:
        write_shard(store.folder, 0, [SAMPLES[0]._replace(**change), *SAMPLES[1:3]])
        assert digest() != store.digest


def test_rows_are_read_in_any_order_across_shards(store):
    rows = [4, 0, 3, 0, 2]
    batches = list(store.batches(rows, 2))
    assert [len(batch) for batch in batches] == [2, 2, 1]
    assert [sample for batch in batches for sample in batch] == [SAMPLES[row] for row in rows]
    assert store.read([]) == []


def test_an_open_store_can_be_sent_to_another_process(store):
    assert list(store) == list(pickle.loads(pickle.dumps(store)))


@pytest.mark.parametrize("name", ["00002.parquet", "00002.safetensors", "manifest.json"])
@pytest.mark.parametrize("size", [0, 20, -2])
def test_a_truncated_file_is_named(store, name, size):
    path = store.folder / name
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match=name):
        list(Store(store.folder))


def test_an_index_damaged_within_is_named(store):
    path = store.folder / "00000.parquet"
    data = path.read_bytes()
    path.write_bytes(data[:4] + bytes(60) + data[64:])
    with pytest.raises(InputError, match=r"00000\.parquet is damaged"):
        len(store)


def test_a_lost_shard_is_named(store):
    (store.folder / "00000.safetensors").unlink()
    with pytest.raises(InputError, match=r"00000\.safetensors is damaged.*prepare it again"):
        list(store)


def test_a_store_of_another_format_is_refused(store):
    (store.folder / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="format_version is 99"):
        Store(store.folder)
