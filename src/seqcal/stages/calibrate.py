import logging
import shutil
from itertools import compress
from pathlib import Path
from typing import Any

from seqcal.calibrators.base import FILE_NAME, fit_calibrators, write_calibrators
from seqcal.calibrators.decoding import Decoding
from seqcal.data.store import Store
from seqcal.files import atomic, write_json
from seqcal.inference import Reader
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.rows import write_rows
from seqcal.study.split import in_check_split
from seqcal.study.sweep import choose, describe_setting, sweep_rows
from seqcal.study.tables import COLUMNS


def calibrate(
    data: Path,
    weights: tuple[Path, ...],
    predictions: Path,
    check: Path,
    sweep: Path,
    choice: Path,
    model: Path,
    device: str,
    names: dict[str, str],
    grid: dict[str, dict[str, Any]],
    calibrators: dict[str, str],
    decoding: Decoding,
) -> None:
    """Read the validation data with each setting, choose one, and fit its calibrators.

    `grid` gives each setting's options, by the name of its folder among `weights`. `check` gets
    the calibrated predictions on the check split.
    """
    store, folders = Store(data), {folder.name: folder for folder in weights}
    with atomic(predictions) as partial:
        for name, folder in folders.items():
            Reader(folder, device, decoding).predict(store, {}, partial / f"{name}.parquet")

    results = {name: read_predictions(predictions / f"{name}.parquet") for name in grid}
    best = choose(results)
    write_rows(
        sweep, ({**names, **row} for row in sweep_rows(results, grid, best)), COLUMNS["sweeps"]
    )
    write_json(choice, {"setting": describe_setting(grid[best]), "options": grid[best]})
    if len(grid) > 1:
        logging.info("chose %s", describe_setting(grid[best]))

    fit = ~in_check_split(results[best].ids)
    reader, correct = Reader(folders[best], device, decoding), results[best].correct[fit]
    fitted = fit_calibrators(calibrators, reader.read_samples(compress(store, fit)), correct)
    with atomic(model) as partial:
        shutil.copytree(folders[best], partial, ignore=shutil.ignore_patterns(".*"))
        write_calibrators(partial / FILE_NAME, fitted, decoding)

    store.index = store.index.filter(~fit)  # a store reads just the samples of its index
    reader.predict(store, {name: each for name, (_, each) in fitted.items()}, check)


if __name__ == "__main__":
    run(calibrate)
