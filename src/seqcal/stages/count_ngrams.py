from collections import Counter
from pathlib import Path

from seqcal.data.store import Store
from seqcal.recipe.files import write_ngrams
from seqcal.recipe.ngrams import Ngrams
from seqcal.stages.command import run
from seqcal.text import Alphabet


def count_ngrams(data: Path, out: Path, symbols: str, private: bool) -> None:
    """Count the n-grams of the training labels, for the calibrator `recommended`."""
    labels: Counter[str] = Counter()
    for shard in Store(data).column_by_shard("label"):
        labels.update(shard.to_pylist())
    write_ngrams(out, vars(Ngrams.count(labels, Alphabet(symbols), private)))


if __name__ == "__main__":
    run(count_ngrams)
