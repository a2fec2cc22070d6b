"""Preparing a store, killed half way."""

import fcntl
import time
from functools import partial

from seqcal.data.prepare import prepare
from seqcal.data.sieve import Sieve
from seqcal.text import Alphabet

SOURCE = '''
import fcntl, time
from functools import partial
import numpy as np
from seqcal.data.images import encode
from seqcal.data.source import Sample, Source

class Numbers(Source):
    """Notes each part that is read. Part 3 sticks, holding a lock, while the file 'stick' is."""
    def files(self, data_root):
        return []
    def parts(self, data_root):
        return (partial(read, data_root, number) for number in range(5))

def read(root, number):
    if number == 3 and (root / "stick").exists():
        with (root / "stick").open() as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            (root / "stuck").touch()
            time.sleep(60)
    (root / f"read-{number}").touch()
    image = encode(np.full((8, 8, 3), number, np.uint8))
    return [Sample(f"n/{number}", "n", str(number), image), Sample("lost", "n", "x", b"")]
'''


def test_finished_shards_are_kept_and_the_store_is_the_same(tmp_path, monkeypatch, kill_when):
    (tmp_path / "numbered.py").write_text(SOURCE)
    (tmp_path / "stick").touch()
    monkeypatch.syspath_prepend(tmp_path)
    stores = tmp_path / "stores"
    kill_when(
        f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
from pathlib import Path
from numbered import Numbers
from seqcal.data.prepare import prepare
from seqcal.data.sieve import Sieve
from seqcal.text import Alphabet
root = Path(sys.path[0])
prepare([Numbers()], root, Sieve("train", Alphabet(), 8), root / "stores/broken", 2)
""",
        lambda: (tmp_path / "stuck").exists() and len(list(stores.glob(".*/0*.json"))) == 4,
    )
    killed = time.monotonic()
    with (tmp_path / "stick").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
    assert time.monotonic() - killed < 20, "a worker outlived its job"
    assert not (stores / "broken").exists()

    for path in [tmp_path / "stick", *tmp_path.glob("read-*")]:
        path.unlink()
    run = partial(
        prepare, [__import__("numbered").Numbers()], tmp_path, Sieve("train", Alphabet(), 8)
    )
    run(stores / "broken")
    assert [path.name for path in tmp_path.glob("read-*")] == ["read-3"]
    run(stores / "whole")
    assert sorted(path.name for path in stores.iterdir()) == ["broken", "whole"]
    broken, whole = ({p.name: p.read_bytes() for p in each.iterdir()} for each in stores.iterdir())
    assert broken == whole
