"""Builds small sources on disk, and stores from them."""

import os
from itertools import count
from pathlib import Path

import cv2
import lmdb
import numpy as np
import pytest

from seqcal.data.images import encode
from seqcal.data.lmdb_tree import LmdbTree
from seqcal.data.prepare import prepare
from seqcal.data.sieve import Sieve
from seqcal.data.store import Store
from seqcal.text import Alphabet


@pytest.fixture
def real_data():
    if not (root := os.environ.get("SEQCAL_DATA")):
        pytest.skip("SEQCAL_DATA does not name the folder of real data")
    return Path(root)


@pytest.fixture
def picture():
    """Gives an image file of a word, in colour."""

    def draw(word):
        pixels = np.full((24, 64, 3), (200, 170, 90), np.uint8)
        cv2.putText(pixels, word, (4, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (20, 30, 120), 2)
        return encode(pixels)

    return draw


@pytest.fixture
def write_lmdb(tmp_path, picture):
    """Writes a dataset of words. `changes` replace its records, or with None remove them."""

    def write(path, words, changes=None):
        records = {"num-samples": str(len(words)).encode()}
        for number, word in enumerate(words, start=1):
            records[f"image-{number:09d}"] = picture(word)
            records[f"label-{number:09d}"] = word.encode()
        folder = tmp_path / path
        folder.mkdir(parents=True)
        with (
            lmdb.open(str(folder), lock=False, sync=False) as database,
            database.begin(write=True) as writer,
        ):
            for key, value in (records | (changes or {})).items():
                if value is not None:
                    writer.put(key.encode(), value)
        return LmdbTree(path=path)

    return write


@pytest.fixture
def read(tmp_path):
    """Gives all of a source's samples."""
    return lambda source, root=tmp_path: [s for part in source.parts(root) for s in part()]


@pytest.fixture
def prepared(tmp_path):
    """Gives the store of some sources, in a new folder under `stores`."""
    numbers = count()

    def make(*sources, split="test", tested=(), processes=1):
        out = tmp_path / "stores" / str(next(numbers))
        prepare(sources, tmp_path, Sieve(split, Alphabet(), 8, tested), out, processes)
        return Store(out)

    return make
