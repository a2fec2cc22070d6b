"""What every calibrator offers, and the file that keeps the fitted ones."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from seqcal.calibrators.decoding import Decoding
from seqcal.catalog import CALIBRATORS
from seqcal.errors import InputError
from seqcal.files import read_json, write_json
from seqcal.settings import Settings

FILE_NAME = "calibrator.json"


class Evidence(Protocol):
    """A model's output for a batch of samples."""

    def log_confidence(self, temperature: float = 1.0) -> NDArray[np.float64]: ...


class Calibrator(Settings):
    """Its fields are what it has learnt."""

    @classmethod
    @abstractmethod
    def fit(cls, batches: Iterable[Evidence], correct: NDArray[np.bool_]) -> Self:
        """`batches` comes once, as the model reads: all its logits may not fit in memory."""

    @abstractmethod
    def confidence(self, batch: Evidence) -> NDArray[np.float64]: ...


def calibrator_class(use: str) -> type[Calibrator]:
    return CALIBRATORS.load_subclass(use, Calibrator)


def write_calibrators(
    path: Path, fitted: Mapping[str, tuple[str, Calibrator]], decoding: Decoding
) -> None:
    """`fitted` gives, by name, what the catalog calls each calibrator and its fit."""
    described = {name: {"use": use, **fit.model_dump()} for name, (use, fit) in fitted.items()}
    write_json(path, {"decoding": decoding.model_dump(), "calibrators": described})


def read_calibrators(path: Path) -> tuple[dict[str, Calibrator], Decoding]:
    """The calibrators by name, and the decoding that they were fitted with."""
    content = read_json(path)
    try:
        calibrators = {
            name: calibrator_class(fields.pop("use"))(**fields)
            for name, fields in content["calibrators"].items()
        }
        return calibrators, Decoding(**content["decoding"])
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path}: not a calibrator that seqcal wrote: {error}") from None
