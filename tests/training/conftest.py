import pytest

from seqcal.data.prepare import prepare
from seqcal.data.render.source import RenderedWords
from seqcal.data.sieve import Sieve
from seqcal.data.store import Store
from seqcal.text import Alphabet


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    root = tmp_path_factory.mktemp("words")
    source = RenderedWords(name="words", count=10, fonts=["DejaVuSans"])
    prepare([source], root, Sieve("train", Alphabet(), 25), root / "store")
    return Store(root / "store")
