"""A finished model, as the pipeline writes it under results/NAME/models."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seqcal.calibrators.bundle import FILE_NAME, read_calibrators
from seqcal.errors import InputError
from seqcal.inference import Reader
from seqcal.names import UNCALIBRATED
from seqcal.study.threshold import THRESHOLD_FILE, Threshold


class Recognition(NamedTuple):
    text: str
    confidence: float
    """After the model's first calibrator."""
    raw_confidence: float
    accepted: bool
    """Whether it reaches the certified threshold, and so can skip review."""


class CalibratedModel:
    def __init__(self, folder: str | PathLike[str], device: str = "auto") -> None:
        folder = Path(folder)
        for name in (FILE_NAME, THRESHOLD_FILE):
            if not (folder / name).is_file():
                raise InputError(
                    f"{folder}: not a finished model, since it has no {name}; "
                    "look under results/NAME/models/BENCHMARK/MODEL/METHOD"
                )
        self.calibrators, decoding = read_calibrators(folder / FILE_NAME)
        self.threshold = Threshold.load(folder)
        self._applied = next(iter(self.calibrators), UNCALIBRATED)
        if self.threshold.calibrator not in (self._applied, UNCALIBRATED):
            raise InputError(
                f"{folder}: its threshold is for '{self.threshold.calibrator}', "
                f"which is not the first calibrator in its {FILE_NAME}"
            )
        self.reader = Reader(folder, device, decoding)

    def recognize(self, files: Iterable[bytes]) -> Iterator[Recognition]:
        """Read the bytes of image or audio files."""
        calibrator = self.calibrators.get(self._applied)
        for reading in self.reader.read(files):
            raw = np.exp(reading.log_confidence())
            confidence = calibrator.confidence(reading) if calibrator else raw
            accepted = self.threshold.accepts({UNCALIBRATED: raw, self._applied: confidence})
            columns = confidence.tolist(), raw.tolist(), accepted.tolist()
            yield from map(Recognition, reading.texts, *columns)
