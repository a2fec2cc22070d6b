"""How a dataset is cut into parts for processes, and into splits."""

import json
import pickle
import tracemalloc
from collections import Counter
from unittest.mock import Mock

import pytest

from seqcal.data.images import decode
from seqcal.errors import InputError


def test_parts_hold_each_sample_once(tmp_path, monkeypatch, each_dataset, read):
    source = each_dataset.source()
    whole = read(source)
    monkeypatch.setattr(type(source), "images_per_part", 1)
    assert len(list(source.parts(tmp_path))) == len(each_dataset.images)
    assert read(source) == whole


def test_a_later_part_knows_its_line_numbers(monkeypatch, build, read):
    dataset = build("synth90k")
    dataset.edit("\n./1/2/2_Way", "\n\n\n\nbroken")
    monkeypatch.setattr(type(dataset.source()), "images_per_part", 2)
    with pytest.raises(InputError, match="line 5:"):
        read(dataset.source())


def test_a_long_list_is_not_held_in_memory(tmp_path, build):
    dataset = build("synth90k")
    dataset.write(dataset.annotations, "./1/2/1_Exit_70.jpg 70\n" * 100_000)
    source = dataset.source()
    tracemalloc.start()
    parts = list(source.parts(tmp_path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(parts) == 5
    assert peak < 200_000
    assert len(pickle.dumps(parts)) < 3000


def test_a_scene_is_decoded_once_for_all_its_words(monkeypatch, build, read):
    watched = Mock(wraps=decode)
    monkeypatch.setattr("seqcal.data.publishers.scenes.decode", watched)
    assert len(read(build("lsvt").source())) == 2
    assert watched.call_count == 1


@pytest.mark.parametrize(
    "use", ["synth90k", "iiit5k", "svt", "ic03", "ic13", "ic15", "rctw", "rects", "lsvt", "art"]
)
def test_splits_share_no_origin_and_no_name(tmp_path, build, use):
    train, test = (build(use).source(split=split) for split in ("train", "test"))
    assert not set(train.origins(tmp_path)) & set(test.origins(tmp_path))
    assert train.dataset_names(tmp_path) != test.dataset_names(tmp_path)


def test_a_whole_dataset_shares_an_origin_with_its_split(tmp_path, build):
    dataset = build("lsvt")
    whole, test = dataset.source(), dataset.source(split="test")
    assert set(test.origins(tmp_path)) < set(whole.origins(tmp_path))


def test_an_undivided_set_is_split_by_photograph(build, read):
    dataset = build("art")
    regions = json.loads(dataset.annotations.read_text())["gt_7_0"]
    keys = [f"gt_{photograph}_{crop}" for photograph in range(300) for crop in range(2)]
    dataset.write(dataset.annotations, json.dumps(dict.fromkeys(keys, regions)))
    splits = [
        Counter(sample.id.split("_")[-2] for sample in read(dataset.source(split=split)))
        for split in ("train", "validation", "test")
    ]
    assert sum(splits, Counter()) == {str(photograph): 2 for photograph in range(300)}
    assert [len(split) for split in splits] == pytest.approx([240, 30, 30], abs=12)
    assert sum(map(len, splits)) == 300
