from pathlib import Path

import torch

from seqcal.hardware import pick_device
from seqcal.marks import survivors
from seqcal.models.folder import WEIGHTS, load_weights
from seqcal.models.language import ClozeNetwork
from seqcal.models.strings import lengths, pack
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.perplexity import perplexity_rows
from seqcal.study.rows import write_rows
from seqcal.study.tables import COLUMNS
from seqcal.text import Alphabet

BATCH_SIZE = 256


@torch.inference_mode()
def analyse_perplexity(
    predictions: tuple[Path, ...],
    model: Path,
    out: Path,
    device: str,
    names: dict[str, str],
    methods: list[str],
    symbols: str,
    width: int,
    layers: int,
) -> None:
    """Set each method's confidence against the language model's perplexity of its prediction."""
    alphabet, where = Alphabet(symbols), pick_device(device)
    network = ClozeNetwork(alphabet.classes, width, layers).to(where).eval()
    load_weights(model / WEIGHTS, network)
    folders, methods = survivors(predictions, methods)
    clean = [read_predictions(folder / "clean.parquet") for folder in folders]

    # An empty string leaves a cloze network nothing to look at.
    texts = sorted(
        {text for read in clean for text in read.texts if text}, key=lambda t: (len(t), t)
    )
    perplexities: dict[str, float] = {}
    for batch in (texts[at : at + BATCH_SIZE] for at in range(0, len(texts), BATCH_SIZE)):
        strings = pack([alphabet.encode(text) for text in batch]).to(where)
        per_symbol = -network(strings).log_confidence(strings, end_token=False) / lengths(strings)
        perplexities |= zip(batch, per_symbol.exp().tolist(), strict=True)

    rows = (
        {**names, "method": method, **row}
        for method, read in zip(methods, clean, strict=True)
        for row in perplexity_rows(read, perplexities)
    )
    write_rows(out, rows, COLUMNS["perplexity"])


if __name__ == "__main__":
    run(analyse_perplexity)
