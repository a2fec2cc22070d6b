"""From sources to a store: what is kept, what is counted, and what is refused."""

import os
from functools import partial

import pytest

from seqcal.data.lmdb_tree import LmdbTree
from seqcal.data.overlap import Overlap
from seqcal.data.prepare import prepare
from seqcal.data.render.source import RenderedWords
from seqcal.data.sieve import Sieve
from seqcal.data.store import Store
from seqcal.errors import InputError
from seqcal.text import Alphabet


@pytest.fixture
def flawed(write_lmdb):
    words = ["Café!", "lost", "broken", "?!", "...", "ninechars", "8-letters"]
    return write_lmdb("set", words, {"image-000000002": None, "image-000000003": b"not an image"})


def counts(store):
    return {outcome: count for (_, outcome), count in store.outcomes.items()}


def contents(store):
    return {path.name: path.read_bytes() for path in store.folder.iterdir()}


@pytest.mark.parametrize("split", ["train", "validation"])
def test_labels_are_normalised_and_drops_counted_by_reason(prepared, flawed, split):
    store = prepared(flawed, split=split)
    assert [(sample.id, sample.label) for sample in store] == [
        ("set/1", "cafe"),
        ("set/7", "8letters"),
    ]
    assert counts(store) == {
        "kept": 2,
        "missing image": 1,
        "undecodable image": 1,
        "empty label": 2,
        "label too long": 1,
    }


def test_a_test_sample_is_kept_whatever_its_label(prepared, flawed):
    store = prepared(flawed, split="test")
    assert [sample.label for sample in store] == ["cafe", "", "", "ninechars", "8letters"]
    assert counts(store) == {"kept": 5, "missing image": 1, "undecodable image": 1}


@pytest.mark.parametrize("processes", [1, 2])
def test_validation_samples_that_are_tested_are_dropped(prepared, write_lmdb, processes):
    tested = Overlap(prepared(write_lmdb("test", ["Exit", "Way"])))
    sources = write_lmdb("a", ["Exit", "Open"]), write_lmdb("b", ["Shut"])
    store = prepared(*sources, split="validation", tested=tested, processes=processes)
    assert [sample.label for sample in store] == ["open", "shut"]
    assert store.outcomes["a", "also in a test set"] == 1


def test_a_whole_standard_test_set_is_accepted(prepared, write_lmdb):
    assert len(prepared(write_lmdb("CUTE80", ["x"] * 288))) == 288


@pytest.mark.parametrize(
    ("size", "changes", "found"),
    [(287, {}, "287 kept"), (288, {"image-000000288": None}, "287 kept, 1 missing image")],
)
def test_an_incomplete_standard_test_set_is_refused(
    tmp_path, prepared, write_lmdb, size, changes, found
):
    write_lmdb("tree/real/CUTE80", ["x"] * size, changes)
    with pytest.raises(InputError, match=f"CUTE80' should have 288 samples, but has {found};"):
        prepared(LmdbTree(path="tree"))
    assert list((tmp_path / "stores").iterdir()) == []


def test_a_validation_set_may_share_a_standard_name(prepared, write_lmdb):
    assert len(prepared(write_lmdb("SVT", ["x"]), split="validation")) == 1


def test_a_dataset_with_nothing_usable_is_refused(prepared, write_lmdb):
    with pytest.raises(InputError, match="'signs' has no usable sample: 2 empty label"):
        prepared(write_lmdb("good", ["x"]), write_lmdb("signs", ["!", "?"]), split="train")


def test_a_test_set_in_another_script_is_refused(prepared, write_lmdb):
    sources = write_lmdb("words", ["x"] * 9), write_lmdb("signs", ["出口", "银行", "24小时"])
    with pytest.raises(InputError, match=r"'signs' has 3 labels, of which 2 .*set 'language'"):
        prepared(*sources)


def test_a_test_set_may_not_take_the_name_of_the_pool(prepared, write_lmdb):
    with pytest.raises(InputError, match="can't be named 'all'"):
        prepared(write_lmdb("all", ["x"]))


def test_no_sources_are_refused(prepared):
    with pytest.raises(InputError, match="the test data has no samples"):
        prepared()


@pytest.mark.parametrize("name", ["signs", "SVT"])
def test_two_datasets_of_one_name_are_refused(tmp_path, prepared, write_lmdb, name):
    with pytest.raises(InputError, match=f"'{name}/1' more than once.*a name of its own"):
        prepared(write_lmdb(f"old/{name}", ["x"]), write_lmdb(f"new/{name}", ["y"]))
    assert list((tmp_path / "stores").iterdir()) == []


def test_the_store_is_the_same_whatever_the_number_of_processes(monkeypatch, prepared, flawed):
    monkeypatch.setattr("seqcal.data.source.PART_SIZE", 3)
    sources = flawed, RenderedWords(name="drawn", count=8, fonts=["DejaVuSans"])
    alone, shared = prepared(*sources, processes=1), prepared(*sources, processes=2)
    assert len(alone) == 13
    assert contents(alone) == contents(shared)


def test_a_fault_in_another_process_reaches_the_user(tmp_path, prepared, write_lmdb):
    sources = write_lmdb("a", ["x"]), write_lmdb("b", ["y"], {"label-000000001": None})
    with pytest.raises(InputError, match="'label-000000001' is missing"):
        prepared(*sources, processes=2)
    assert list((tmp_path / "stores").iterdir()) == []


def test_a_killed_process_is_explained_and_the_work_kept(tmp_path, prepared):
    class Dying(LmdbTree):
        def parts(self, data_root):
            return [partial(os._exit, 1)] * 2

    with pytest.raises(OSError, match="killed, perhaps for lack of memory"):
        prepared(Dying(path="x"), processes=2)
    assert [path.name for path in (tmp_path / "stores").iterdir()] == [".0.unfinished"]


def test_the_real_test_sets_keep_their_standard_sizes(real_data, tmp_path):
    source = LmdbTree(path="english/evaluation")
    prepare([source], real_data, Sieve("test", Alphabet(), 25), tmp_path / "store")
    assert len(Store(tmp_path / "store")) == 8532
