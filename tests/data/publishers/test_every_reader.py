"""What holds for the reader of every published dataset."""

import os
import pickle
import re

import pytest

from seqcal.data.images import decode
from seqcal.errors import InputError


def test_each_word_comes_with_its_own_pixels(each_dataset, read):
    samples = read(each_dataset.source())
    crops = [decode(sample.data) for sample in samples]
    assert [sample.label for sample in samples] == ["Exit", "Way"]
    assert [crop.shape for crop in crops] == [(20, 40, 3), (20, 30, 3)]
    assert abs(crops[0].astype(int) - (255, 0, 0)).max() < 5
    assert abs(crops[1].astype(int) - (0, 0, 255)).max() < 5


def test_the_store_holds_the_dataset_that_was_planned(tmp_path, each_dataset, prepared):
    source = each_dataset.source()
    (name,) = source.dataset_names(tmp_path)
    assert prepared(source, split="train").outcomes == {(name, "kept"): 2}


def test_a_part_is_small_and_can_go_to_another_process(tmp_path, each_dataset):
    (part,) = each_dataset.source().parts(tmp_path)
    sent = pickle.dumps(part)
    assert len(sent) < 2000
    assert list(pickle.loads(sent)()) == list(part())


def test_the_stamp_follows_annotations_and_lost_images(tmp_path, each_dataset):
    source = each_dataset.source()
    for path in each_dataset.folder.rglob("*"):
        os.utime(path, (0, 0))
    stamps = [source.stamp(tmp_path)]
    assert source.stamp(tmp_path) == stamps[0]
    assert not set(source.files(tmp_path)) & set(each_dataset.images)
    each_dataset.annotations.touch()
    stamps.append(source.stamp(tmp_path))
    top = each_dataset.images[0].parents[1] if each_dataset.use == "synth90k" else None
    lost = top / "2" if top else each_dataset.images[0]
    lost.rename(tmp_path / "lost")
    assert stamps[0] != stamps[1] != source.stamp(tmp_path)


def test_a_missing_annotation_file_is_refused_when_planning(tmp_path, each_dataset):
    each_dataset.annotations.unlink()
    place = re.escape(str(each_dataset.annotations.parent))
    with pytest.raises(InputError, match=f"{place}.*annotation file.*data_root"):
        each_dataset.source().stamp(tmp_path)


@pytest.mark.parametrize("content", [b"\xff\xfe\x00 no text", b"nonsense"])
def test_a_file_of_another_kind_is_named(each_dataset, read, content):
    each_dataset.annotations.write_bytes(content)
    with pytest.raises(InputError, match=re.escape(str(each_dataset.annotations))):
        read(each_dataset.source())


def test_a_file_cut_short_is_named(each_dataset, read):
    whole = each_dataset.annotations.read_bytes()
    each_dataset.annotations.write_bytes(whole[: 180 if whole.startswith(b"MATLAB") else 5])
    with pytest.raises(InputError, match=re.escape(str(each_dataset.annotations))):
        read(each_dataset.source())
