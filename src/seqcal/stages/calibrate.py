import shutil
from itertools import compress
from pathlib import Path

import numpy as np

from seqcal.calibrators.base import FILE_NAME, calibrator_class, write_calibrators
from seqcal.data.store import Store
from seqcal.files import atomic, read_json
from seqcal.inference import Reader
from seqcal.stages.command import run
from seqcal.study.split import in_check_split


def calibrate(
    data: Path,
    weights: list[Path],
    choice: Path,
    out: Path,
    device: str,
    calibrators: dict[str, str],
    end_token: bool,
) -> None:
    """Fit calibrators to the chosen weights, outside the check split, and write the model."""
    chosen = {folder.name: folder for folder in weights}[read_json(choice)["folder"]]
    store = Store(data)
    fit = ~in_check_split(store.index["id"].to_pylist())
    readings = list(Reader(chosen, device, end_token).read_samples(compress(store, fit)))
    texts = [text for reading in readings for text in reading.texts]
    labels = store.index["label"].filter(fit).to_pylist()
    correct = np.array([text == label for text, label in zip(texts, labels, strict=True)])
    fitted = {
        name: (use, calibrator_class(use).fit(readings, correct))
        for name, use in calibrators.items()
    }
    with atomic(out) as folder:
        shutil.copytree(chosen, folder, ignore=shutil.ignore_patterns(".*"))
        write_calibrators(folder / FILE_NAME, fitted, end_token)


if __name__ == "__main__":
    run(calibrate)
