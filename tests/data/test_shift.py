"""Corrupted copies of a store."""

from collections import Counter
from itertools import count

import numpy as np
import pytest

from seqcal.data.corruptions import saturate, speckle_noise
from seqcal.data.images import decode
from seqcal.data.shift import corrupt_store
from seqcal.data.store import Store


@pytest.fixture
def corrupted(tmp_path):
    numbers = count()

    def make(clean, corruption=speckle_noise, severity="mixed", seed=0):
        out = tmp_path / f"corrupted-{next(numbers)}"
        corrupt_store(clean, corruption, severity, seed, out)
        return Store(out)

    return make


def paint_severity(image, severity, random):
    return np.full_like(image, severity)


def test_only_the_images_change(monkeypatch, prepared, write_lmdb, corrupted):
    monkeypatch.setattr("seqcal.data.shift.SHARD_SIZE", 2)
    clean = prepared(write_lmdb("set", "abcdef", {"image-000000002": None}))
    noisy = corrupted(clean)
    assert noisy.outcomes == clean.outcomes
    for before, after in zip(clean, noisy, strict=True):
        assert after._replace(data=before.data) == before
        assert after.data != before.data


def test_the_colour_crop_is_corrupted_at_its_own_size_and_stored_exactly(
    prepared, write_lmdb, corrupted
):
    clean = prepared(write_lmdb("set", ["word"]))
    [before], [after] = clean, corrupted(clean, saturate, 4)
    assert np.array_equal(decode(after.data), saturate(decode(before.data), 4, None))


def test_a_sample_does_not_depend_on_the_others(prepared, write_lmdb, corrupted):
    ours, others = write_lmdb("ours", "ab"), write_lmdb("others", "cde")
    assert list(corrupted(prepared(others, ours)))[3:] == list(corrupted(prepared(ours)))


def test_each_sample_and_each_seed_has_its_own_noise(prepared, write_lmdb, corrupted):
    clean = prepared(write_lmdb("set", ["same"] * 3))
    images = [s.data for seed in (0, 1) for s in corrupted(clean, severity=2, seed=seed)]
    assert len(set(images)) == 6


def test_mixed_severity_is_spread_evenly_from_one_to_five(prepared, write_lmdb, corrupted):
    painted = corrupted(prepared(write_lmdb("set", ["x"] * 300)), paint_severity)
    drawn = Counter(int(decode(sample.data)[0, 0, 0]) for sample in painted)
    assert sorted(drawn) == [1, 2, 3, 4, 5]
    assert all(35 < times < 85 for times in drawn.values())
