from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from seqcal.data.store import Store
from seqcal.data.unfinished import key_of
from seqcal.mining.edits import random_edit
from seqcal.mining.files import write_lists
from seqcal.mining.parts import mined_in_parts
from seqcal.mining.rivals import rivals
from seqcal.models.strings import Similar, pack
from seqcal.stages.command import run
from seqcal.text import Alphabet
from seqcal.training.schedule import pool

SPARE = 2  # for edits that change nothing, or make the label too long


def mine_random(
    data: Path,
    out: Path,
    code: str,
    symbols: str,
    max_length: int,
    samples: int,
    count: int,
    seed: int,
) -> None:
    """For each label of the fine-tuning pool, list random edits of it."""
    store, alphabet = Store(data), Alphabet(symbols)
    texts = store.index["label"].take(pool(len(store), samples))

    def lists(part: slice) -> Iterator[Similar]:
        random = Random(f"{seed}/{part.start}")
        labels = [alphabet.encode(text) for text in texts[part].to_pylist()]
        edits = [
            random_edit(label, alphabet.classes, random)
            for label in labels
            for _ in range(count + SPARE)
        ]
        strings = pack(edits).unflatten(0, (len(labels), -1))
        yield rivals(strings, torch.zeros(strings.shape[:2]), pack(labels), count, max_length)

    key = key_of([code, store.digest, symbols, max_length, samples, count, seed], [])
    with mined_in_parts(lists, len(texts), key, out) as mined:
        write_lists(out, [mined])


if __name__ == "__main__":
    run(mine_random)
