from itertools import compress
from pathlib import Path

from seqcal.mining import confusions
from seqcal.mining.confusion_file import write_confusions
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.split import in_check_split
from seqcal.text import Alphabet


def count_confusions(predictions: Path, out: Path, symbols: str) -> None:
    """Count a base model's confusions on validation data, outside the check split."""
    read, alphabet = read_predictions(predictions / "base.parquet"), Alphabet(symbols)
    pairs = compress(zip(read.references, read.texts, strict=True), ~in_check_split(read.ids))
    counts = confusions.count_confusions(
        (alphabet.encode(label), alphabet.encode(text))
        for label, text in pairs
        if alphabet.can_write(label)
    )
    write_confusions(out, counts)


if __name__ == "__main__":
    run(count_confusions)
