"""A finished model, as the pipeline writes it under results/NAME/models."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seqcal.calibrators.base import FILE_NAME, read_calibrators
from seqcal.errors import InputError
from seqcal.inference import Reader


class Recognition(NamedTuple):
    text: str
    confidence: float
    """After the model's first calibrator."""
    raw_confidence: float


class CalibratedModel:
    def __init__(self, folder: str | PathLike[str], device: str = "auto") -> None:
        path = Path(folder, FILE_NAME)
        if not path.is_file():
            raise InputError(
                f"{folder}: not a finished model, since it has no {FILE_NAME}; "
                "look under results/NAME/models/BENCHMARK/MODEL/METHOD"
            )
        self.calibrators, decoding = read_calibrators(path)
        self.reader = Reader(Path(folder), device, decoding)

    def recognize(self, files: Iterable[bytes]) -> Iterator[Recognition]:
        """Read the bytes of image files."""
        calibrator = next(iter(self.calibrators.values()), None)
        for reading in self.reader.read(files):
            raw = np.exp(reading.log_confidence())
            confidence = calibrator.confidence(reading) if calibrator else raw
            yield from map(Recognition, reading.texts, confidence.tolist(), raw.tolist())
