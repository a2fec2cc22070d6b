import logging
import shutil
from collections.abc import Iterable, Iterator
from itertools import compress, tee
from pathlib import Path
from typing import Any

import numpy as np

from seqcal.calibrators.base import Calibrator, Judged
from seqcal.calibrators.bundle import FILE_NAME, fit_calibrators, write_calibrators
from seqcal.calibrators.decoding import Decoding
from seqcal.data.source import Sample
from seqcal.data.store import Store
from seqcal.files import atomic, copy_model, write_json
from seqcal.inference import Reader
from seqcal.marks import diverged, pass_on_divergence
from seqcal.predictions import read_predictions
from seqcal.recipe.files import NGRAMS_FILE
from seqcal.stages.command import run
from seqcal.study.choice import choose, describe_setting
from seqcal.study.split import in_check_split


def calibrate(
    data: Path,
    weights: tuple[Path, ...],
    predictions: Path,
    check: Path,
    choice: Path,
    model: Path,
    device: str,
    grid: dict[str, dict[str, Any]],
    calibrators: dict[str, str],
    decoding: Decoding,
    ngrams: Path | None = None,
) -> None:
    """Read the validation data with each setting, choose one, and fit its calibrators.

    `grid` gives each setting's options, by the name of its folder among `weights`. `check` gets
    the calibrated predictions on the check split. `ngrams` join the model, for `recommended`.
    """
    store = Store(data)
    folders = {folder.name: folder for folder in weights if not diverged(folder)}
    if not folders:
        pass_on_divergence(weights[0], predictions, model)
        write_json(choice, {})
        return check.touch()

    with atomic(predictions) as partial:
        for name, folder in folders.items():
            Reader(folder, device, decoding).predict(store, {}, partial / f"{name}.parquet")

    results = {name: read_predictions(predictions / f"{name}.parquet") for name in folders}
    best = choose(results)
    write_json(choice, {"setting": describe_setting(grid[best]), "options": grid[best]})
    if len(grid) > 1:
        logging.info("chose %s", describe_setting(grid[best]))

    fit = ~in_check_split(results[best].ids)
    with atomic(model) as partial:
        copy_model(folders[best], partial)
        if ngrams:
            shutil.copyfile(ngrams, partial / NGRAMS_FILE)
        reader, correct = Reader(partial, device, decoding), results[best].correct[fit]
        fitted = fit_calibrators(
            calibrators,
            reader.read_samples(compress(store, fit)),
            correct,
            further=lambda kind: degraded(kind, reader, compress(store, fit)),
        )
        write_calibrators(partial / FILE_NAME, fitted, decoding)

    chosen = {name: each for name, (_, each) in fitted.items()}
    reader.predict(store, chosen, check, np.flatnonzero(~fit))


def degraded(kind: type[Calibrator], reader: Reader, samples: Iterable[Sample]) -> Iterator[Judged]:
    """The readings of such copies as that calibrator asks for."""
    if degrade := kind.degradation(reader.model.medium):
        originals, labelled = tee(samples)
        for reading in reader.read(degrade(sample.data) for sample in originals):
            pairs = zip(reading.texts, labelled, strict=False)
            yield reading, np.array([text == sample.label for text, sample in pairs])


if __name__ == "__main__":
    run(calibrate, "model")
