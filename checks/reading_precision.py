"""Compares how seqcal reads a store with how the unchanged model does, wholly in float32.

Fails if accuracy or ECE differs by 0.1 point or more.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seqcal.data.store import Store
from seqcal.inference import Reader
from seqcal.metrics import ece
from seqcal.models import folder

MOST_POINTS = 0.1


def read(reader: Reader, store: Store) -> tuple[NDArray[np.str_], NDArray[np.float64]]:
    """The texts, and their accuracy and ECE in percent."""
    batches = [(each.texts, each.log_confidence()) for each in reader.read_samples(store)]
    texts, log_confidence = map(np.concatenate, zip(*batches, strict=True))
    correct = texts == np.array(store.index["label"].to_pylist())
    return texts, 100 * np.array([correct.mean(), ece(np.exp(log_confidence), correct)])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder under results/cache/data")
    parser.add_argument("models", type=Path, nargs="+", help="folders with weights")
    asked = parser.parse_args()
    store, worst = Store(asked.store), 0.0
    for path in asked.models:
        reader = Reader(path, "cpu")
        texts, figures = read(reader, store)
        reader.model = folder.load(path)[0]
        plain_texts, plain = read(reader, store)
        print(
            f"{path}: accuracy {plain[0]:.2f} in float32 and {figures[0]:.2f} as read, "
            f"ECE {plain[1]:.2f} and {figures[1]:.2f}; {np.mean(texts != plain_texts):.1%} of "
            "the texts differ"
        )
        worst = max(worst, *np.abs(figures - plain))
    if worst >= MOST_POINTS:
        sys.exit(f"a figure moved by {worst:.2f} points")


if __name__ == "__main__":
    main()
