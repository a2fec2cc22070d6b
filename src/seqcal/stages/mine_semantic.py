from collections.abc import Iterator
from pathlib import Path

import torch

from seqcal.data.store import Store
from seqcal.data.unfinished import key_of
from seqcal.hardware import pick_device
from seqcal.mining.files import write_lists
from seqcal.mining.parts import mined_in_parts
from seqcal.mining.rivals import rivals
from seqcal.mining.semantic import best_cloze_strings
from seqcal.models.folder import WEIGHTS, load_weights
from seqcal.models.language import ClozeNetwork
from seqcal.models.strings import Similar, pack
from seqcal.stages.command import run
from seqcal.text import Alphabet
from seqcal.training.schedule import pool

BATCH_SIZE = 256


@torch.inference_mode()
def mine_semantic(
    data: Path,
    model: Path,
    out: Path,
    device: str,
    code: str,
    symbols: str,
    max_length: int,
    width: int,
    layers: int,
    samples: int,
    count: int,
) -> None:
    """For each label of the fine-tuning pool, list what the language model would put instead."""
    store, alphabet, where = Store(data), Alphabet(symbols), pick_device(device)
    network = ClozeNetwork(alphabet.classes, width, layers).to(where).eval()
    load_weights(model / WEIGHTS, network)

    texts = store.index["label"].take(pool(len(store), samples)).to_pylist()
    distinct = sorted(dict.fromkeys(texts), key=len)  # so that batches need little padding

    def lists(part: slice) -> Iterator[Similar]:
        encoded = [alphabet.encode(text) for text in distinct[part]]
        for start in range(0, len(encoded), BATCH_SIZE):
            labels = pack(encoded[start : start + BATCH_SIZE]).to(where)
            ranked = best_cloze_strings(network(labels), labels, count + 1)
            yield rivals(*ranked, labels, count, max_length)

    place = {text: number for number, text in enumerate(distinct)}
    places = torch.tensor([place[text] for text in texts])
    key = key_of([code, store.digest, symbols, max_length, samples, count], [model / WEIGHTS])
    with mined_in_parts(lists, len(distinct), key, out) as (strings, present):
        write_lists(out, [Similar(strings[places], present[places])])


if __name__ == "__main__":
    run(mine_semantic)
