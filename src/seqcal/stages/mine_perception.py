from collections.abc import Iterator
from pathlib import Path

import torch

from seqcal.data.store import Store
from seqcal.errors import InputError
from seqcal.inference import Reader
from seqcal.mining.files import write_lists
from seqcal.mining.rivals import rivals
from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.outputs import FrameOutput
from seqcal.models.strings import Similar, pack
from seqcal.stages.command import run
from seqcal.training.schedule import pool

SEARCHED_AT_ONCE = 512


@torch.inference_mode()
def mine_perception(
    data: Path, model: Path, out: Path, device: str, samples: int, count: int
) -> None:
    """For each sample of the fine-tuning pool, list what a CTC model could take it for."""
    store, reader = Store(data), Reader(model, device)

    def lists() -> Iterator[Similar]:
        for batch in store.batches(pool(len(store), samples).tolist(), SEARCHED_AT_ONCE):
            outputs = [reading.output for reading in reader.read_samples(batch)]
            if not isinstance(outputs[0], FrameOutput):
                raise InputError(f"mining needs a CTC model, and '{reader.card.use}' is not one")
            frames = FrameOutput(torch.cat([output.logits for output in outputs]))
            labels = pack([reader.card.alphabet.encode(sample.label) for sample in batch])
            ranked = best_ctc_strings(frames, count + 1)
            yield rivals(*ranked, labels.to(reader.device), count, reader.card.max_length)

    write_lists(out, lists())


if __name__ == "__main__":
    run(mine_perception)
