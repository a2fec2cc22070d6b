"""The readers on the publishers' own files: whole annotations, and the first few images."""

from collections import Counter

import numpy as np
import pytest

from seqcal.catalog import READERS
from seqcal.data.images import GreyCrops
from seqcal.data.lmdb_tree import LmdbTree
from seqcal.data.prepare import prepare
from seqcal.data.sieve import Sieve
from seqcal.data.soundness import STANDARD_TEST_SIZES
from seqcal.errors import InputError
from seqcal.text import Alphabet

FOLDERS = {"iiit5k": "IIIT5K", "svt": "svt1"}


def native(use, **keys):
    return READERS.load(use)(path=f"native/{FOLDERS.get(use, use)}", **keys)


def wanted(samples):
    return [sample for sample in samples if sample.left_out in ("", "missing scene")]


@pytest.mark.parametrize(
    ("use", "keys", "size"),
    [
        ("iiit5k", {}, 3000),
        ("svt", {}, 647),
        ("ic03", {}, 860),
        ("ic13", {}, 1015),
        ("ic13", {"short_words": False}, 857),
        ("ic15", {}, 2077),
    ],
)
def test_the_standard_filters_give_the_standard_counts(real_data, tmp_path, read, use, keys, size):
    source = native(use, split="test", **keys)
    (name,) = source.dataset_names(real_data)
    assert len(wanted(read(source, real_data))) == STANDARD_TEST_SIZES[name] == size
    with pytest.raises(InputError, match=f"'{name}' should have {size} samples.* missing"):
        prepare([source], real_data, Sieve("test", Alphabet(), 25), tmp_path / "store")


@pytest.mark.parametrize(
    ("use", "split", "bundled"),
    [
        ("iiit5k", "test", "evaluation/IIIT5k_3000"),
        ("svt", "test", "evaluation/SVT"),
        ("ic03", "test", "evaluation/IC03_860"),
        ("ic13", "test", "evaluation/IC13_1015"),
        ("ic15", "test", "evaluation/IC15_2077"),
        ("iiit5k", "train", "validation/IIIT5k"),
        ("svt", "train", "validation/SVT"),
        ("ic03", "train", "validation/IC03"),
        ("ic15", "train", "validation/IC15"),
    ],
)
def test_labels_and_crops_are_those_of_the_bundle(real_data, read, use, split, bundled):
    ours = wanted(read(native(use, split=split), real_data))
    theirs = read(LmdbTree(path=f"english/{bundled}"), real_data)
    assert Counter(each.label for each in ours) == Counter(each.label for each in theirs)
    present = [sample for sample in ours if sample.data]
    assert len(present) >= 6
    for sample in present:
        files = [sample.data, *(each.data for each in theirs if each.label == sample.label)]
        assert np.corrcoef(GreyCrops()(files).reshape(len(files), -1))[0, 1:].max() > 0.95


@pytest.mark.parametrize(
    ("use", "keys", "first", "reasons"),
    [
        ("rects", {}, "聚百", {"": 19, "marked to ignore": 1}),
        (
            "rects",
            {"vertical": "drop"},
            "聚百",
            {"": 17, "vertical line": 2, "marked to ignore": 1},
        ),
        ("lsvt", {}, "妙舞轩艺术生活馆", {"": 3, "marked to ignore": 3}),
        (
            "synth90k",
            {"split": "train", "labels": "mjsynth_annotation.txt"},
            "Paintbrushes",
            {"": 3},
        ),
    ],
)
def test_samples_of_the_training_sets_are_read(real_data, read, use, keys, first, reasons):
    samples = read(native(use, **keys), real_data)
    assert samples[0].label == first
    assert Counter(sample.left_out for sample in samples) == reasons
    assert all(sample.data for sample in wanted(samples))
