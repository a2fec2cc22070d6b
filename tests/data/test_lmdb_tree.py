"""Trees of LMDB folders."""

import pytest

from seqcal.data.lmdb_tree import LmdbTree
from seqcal.data.source import Sample
from seqcal.errors import InputError


def test_each_folder_of_the_tree_is_a_dataset(write_lmdb, picture, read):
    write_lmdb("tree/b", ["Three"])
    write_lmdb("tree/a/deep", ["One", "Café"])
    assert read(LmdbTree(path="tree")) == [
        Sample("a/deep/1", "a/deep", "One", picture("One")),
        Sample("a/deep/2", "a/deep", "Café", picture("Café")),
        Sample("b/1", "b", "Three", picture("Three")),
    ]


def test_named_datasets_are_taken_in_the_order_given(tmp_path, write_lmdb, read):
    for name in "abc":
        write_lmdb(f"tree/{name}", [name])
    source = LmdbTree(path="tree", datasets=["c", "a"])
    assert [sample.id for sample in read(source)] == ["c/1", "a/1"]
    assert source.files(tmp_path) == [tmp_path / "tree" / name / "data.mdb" for name in "ca"]


def test_a_linked_dataset_is_found(tmp_path, write_lmdb, read):
    write_lmdb("elsewhere", ["x"])
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree" / "linked").symlink_to(tmp_path / "elsewhere")
    assert [sample.id for sample in read(LmdbTree(path="tree"))] == ["linked/1"]


def test_parts_cover_every_sample_once(monkeypatch, tmp_path, write_lmdb):
    monkeypatch.setattr("seqcal.data.source.PART_SIZE", 2)
    parts = write_lmdb("set", "abcde").parts(tmp_path)
    assert ["".join(sample.label for sample in part()) for part in parts] == ["ab", "cd", "e"]


def test_reading_writes_nothing(tmp_path, write_lmdb, read):
    assert len(read(write_lmdb("set", ["x"]))) == 1
    assert [path.name for path in (tmp_path / "set").iterdir()] == ["data.mdb"]


def test_a_missing_tree_or_dataset_is_refused(tmp_path, write_lmdb):
    write_lmdb("tree/SVT", ["x"])
    with pytest.raises(InputError, match="is data_root right"):
        LmdbTree(path="three").files(tmp_path)
    with pytest.raises(InputError, match="'SVTP' is missing; it has SVT"):
        LmdbTree(path="tree", datasets=["SVTP"]).files(tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"num-samples": None}, "'num-samples' holds no count"),
        ({"num-samples": b"0"}, "'num-samples' holds no count"),
        ({"num-samples": b"3"}, "'label-000000003' is missing"),
        ({"label-000000002": b"Caf\xe9"}, "'label-000000002' does not hold UTF-8"),
    ],
)
def test_a_bad_record_is_named(write_lmdb, read, changes, message):
    with pytest.raises(InputError, match=message):
        read(write_lmdb("set", ["x", "y"], changes))


@pytest.mark.parametrize("size", [0, 100, 5_000, 8_192, 50_000, -1])
def test_a_truncated_file_is_refused(tmp_path, write_lmdb, read, size):
    source = write_lmdb("set", ["word"] * 30)
    path = tmp_path / "set" / "data.mdb"
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match=r"set: (data\.mdb is cut short|not a readable LMDB)"):
        read(source)
