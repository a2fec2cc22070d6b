"""Writes the datasets of `layouts` to disk."""

import pytest

from seqcal.catalog import READERS
from seqcal.data.publishers.published import Published

from .layouts import LAYOUTS, iiit5k, synthtext


class Dataset:
    def __init__(self, root, use):
        self.use, self.folder = use, root / use
        self.keys, self.files = LAYOUTS[use]
        for name, content in self.files.items():
            self.write(name, content)
        self.annotations, *self.images = (self.folder / name for name in self.files)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def edit(self, old, new):
        content = self.annotations.read_bytes()
        assert old.encode() in content
        self.annotations.write_bytes(content.replace(old.encode(), new.encode(), 1))

    def source(self, **keys):
        return READERS.load(self.use)(path=self.use, **self.keys | keys)


@pytest.fixture
def build(tmp_path):
    return lambda use: Dataset(tmp_path, use)


@pytest.fixture(params=[use for use in READERS.entries if issubclass(READERS.load(use), Published)])
def each_dataset(request, build):
    return build(request.param)


@pytest.fixture
def synthtext_mat():
    """Gives gt.mat for some scenes, each a name, strings of words, and their quadrilaterals."""
    return synthtext


@pytest.fixture
def iiit5k_mat():
    return iiit5k


@pytest.fixture
def counts(prepared):
    """Gives what becomes of a source's samples as training data."""
    return lambda source: {
        why: count for (_, why), count in prepared(source, split="train").outcomes.items()
    }
