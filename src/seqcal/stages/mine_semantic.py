from pathlib import Path

import torch

from seqcal.data.store import Store
from seqcal.hardware import pick_device
from seqcal.mining.files import write_lists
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

    def mine(texts: list[str]) -> Similar:
        labels = pack([alphabet.encode(text) for text in texts]).to(where)
        ranked = best_cloze_strings(network(labels), labels, count + 1)
        return rivals(*ranked, labels, count, max_length)

    texts = store.index["label"].take(pool(len(store), samples)).to_pylist()
    distinct = sorted(dict.fromkeys(texts), key=len)  # so that batches need little padding
    mined = [mine(distinct[at : at + BATCH_SIZE]) for at in range(0, len(distinct), BATCH_SIZE)]
    strings, present = (torch.cat(column) for column in zip(*mined, strict=True))
    place = {text: number for number, text in enumerate(distinct)}
    places = torch.tensor([place[text] for text in texts]).split(BATCH_SIZE)
    write_lists(out, (Similar(strings[some], present[some]) for some in places))


if __name__ == "__main__":
    run(mine_semantic)
