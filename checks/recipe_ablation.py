"""What each sign of the calibrator `recommended` adds, by cross-validation.

Usage: python checks/recipe_ablation.py MODEL VALIDATION [CORRUPTED ...]

MODEL is a finished image model with that calibrator, and the rest are stores under results/cache:
the validation data, and corrupted copies of it. The check split is left out.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from seqcal.calibrators.base import joined
from seqcal.calibrators.learned import FEATURE, Learned
from seqcal.calibrators.recommended import Recommended
from seqcal.data.store import Store
from seqcal.inference import Reader
from seqcal.metrics import brier, e_aurc, ece
from seqcal.metrics.samples import Flags, Floats
from seqcal.recipe.copies import compressed
from seqcal.scores import Scores
from seqcal.study.split import in_check_split

FOLDS = 5
RUN = 100
"""Neighbours are often crops of one photograph, so they join a fold so many at a time."""

Read = tuple[dict[str, Floats], Flags]


def read(reader: Reader, store: Store, change: Callable[[bytes], bytes] = bytes) -> Read:
    rows = np.flatnonzero(~in_check_split(store.index["id"].to_pylist())).tolist()
    texts, parts = [], []
    for reading in reader.read(change(sample.data) for sample in store.samples(rows)):
        texts += reading.texts
        parts.append(Recommended.observe(reading))
    return joined(parts), np.equal(texts, store.index["label"].take(rows).to_pylist())


def out_of_fold(fitted_on: list[Read], scored: list[Read], names: list[str]) -> list[Floats]:
    size, kept = len(scored[0][1]), ["confidence", *(FEATURE + name for name in names)]
    folds, found = np.arange(size) // RUN % FOLDS, np.empty((len(scored), size))
    for held in (folds == fold for fold in np.unique(folds)):
        observed = joined([{name: each[name][~held] for name in kept} for each, _ in fitted_on])
        correct = np.concatenate([right[~held] for _, right in fitted_on])
        # As a `Learned`, it takes its signs as the features of plain scores.
        fit = Learned(**Recommended.learn(observed, correct).model_dump())
        for row, (each, _) in zip(found, scored, strict=True):
            scores = Scores(each["confidence"], {name: each[FEATURE + name] for name in names})
            row[held] = fit.confidence(scores[held])
    return list(found)


def main(model: Path, *stores: Path) -> None:
    reader = Reader(model)
    scored = [read(reader, Store(store)) for store in stores]
    both = [scored[0], read(reader, Store(stores[0]), compressed)]
    every = [name.removeprefix(FEATURE) for name in scored[0][0] if name.startswith(FEATURE)]
    results = {
        "raw": [each["confidence"] for each, _ in scored],
        "no signs": out_of_fold(both, scored, []),
        "recommended": out_of_fold(both, scored, every),
        "without copies": out_of_fold(both[:1], scored, every),
    }
    for name in every:
        results[f"without {name}"] = out_of_fold(both, scored, [n for n in every if n != name])

    correct = [right for _, right in scored]
    print(f"{'in percent':20}  Brier  E-AURC  ECE of each store")
    for title, confidence in results.items():
        clean = confidence[0], correct[0]
        errors = " ".join(f"{100 * each:5.2f}" for each in map(ece, confidence, correct))
        print(f"{title:20}  {100 * brier(*clean):5.2f}  {100 * e_aurc(*clean):6.2f}  {errors}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
