from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from seqcal.data.store import Store
from seqcal.data.unfinished import key_of
from seqcal.errors import InputError
from seqcal.inference import Reader
from seqcal.mining.files import write_lists
from seqcal.mining.parts import mined_in_parts
from seqcal.mining.rivals import rivals
from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.folder import WEIGHTS
from seqcal.models.outputs import FrameOutput
from seqcal.models.strings import Similar, pack
from seqcal.reading import Reading
from seqcal.stages.command import run
from seqcal.training.schedule import pool

# The search is fastest on many samples at once, but a large alphabet leaves room for few.
LOGITS_AT_ONCE = 2**19


@torch.inference_mode()
def mine_perception(
    data: Path, model: Path, out: Path, device: str, code: str, samples: int, count: int
) -> None:
    """For each sample of the fine-tuning pool, list what a CTC model could take it for."""
    store, reader = Store(data), Reader(model, device)
    rows = pool(len(store), samples)

    def lists(part: slice) -> Iterator[Similar]:
        texts = iter(store.index["label"].take(rows[part]).to_pylist())
        pooled = store.samples(rows[part].tolist())
        for frames in _joined(map(frames_of, reader.read_samples(pooled))):
            labels = pack([reader.card.alphabet.encode(next(texts)) for _ in frames.logits])
            ranked = best_ctc_strings(frames, count + 1)
            yield rivals(*ranked, labels.to(reader.device), count, reader.card.max_length)

    def frames_of(reading: Reading) -> FrameOutput:
        if not isinstance(reading.output, FrameOutput):
            raise InputError(f"mining needs a CTC model, and '{reader.card.use}' is not one")
        return reading.output

    key = key_of([code, store.digest, samples, count, reader.card.model_dump()], [model / WEIGHTS])
    with mined_in_parts(lists, len(rows), key, out) as mined:
        write_lists(out, [mined])


def _joined(outputs: Iterable[FrameOutput]) -> Iterator[FrameOutput]:
    remaining = iter(outputs)
    for first in remaining:
        group = [first, *islice(remaining, LOGITS_AT_ONCE // first.logits.numel())]
        logits = pad_sequence([row for each in group for row in each.logits], batch_first=True)
        yield FrameOutput(logits, torch.cat([each.present.sum(1) for each in group]))


if __name__ == "__main__":
    run(mine_perception)
