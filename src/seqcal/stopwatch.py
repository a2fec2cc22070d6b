"""Reads as the pipeline does, and times the model and each calibrator."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import median
from time import process_time

from seqcal.calibrators.base import Calibrator
from seqcal.inference import Reader, Scored
from seqcal.names import UNCALIBRATED


class Stopwatch:
    """It counts CPU time, which the jobs that run beside it barely change."""

    def __init__(self, reader: Reader, calibrators: Mapping[str, Calibrator]) -> None:
        self._reader, self._calibrators = reader, calibrators
        self._laps: defaultdict[str, list[float]] = defaultdict(list)

    def score(self, files: Iterable[bytes]) -> Iterator[Scored]:
        started = process_time()
        for reading in self._reader.read(files):
            size = len(reading.log_confidence())
            plain = process_time() - started
            self._laps[UNCALIBRATED].append(plain / size)
            scores = {}
            for name, calibrator in self._calibrators.items():
                started = process_time()
                scores[name] = calibrator.confidence(reading)
                self._laps[name].append((plain + process_time() - started) / size)
            yield reading, scores
            started = process_time()

    @property
    def seconds(self) -> dict[str, float]:
        """To read one sample with each calibrator. A median of batches leaves out warming up."""
        return {name: median(laps) for name, laps in self._laps.items()}
