"""A trained model's calibrators: fitted in one pass, and kept in one file of its folder."""

import logging
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seqcal.calibrators.base import Calibrator, Judged, Observed, calibrator_class, joined
from seqcal.calibrators.decoding import Decoding
from seqcal.errors import InputError
from seqcal.files import read_json, write_json
from seqcal.scores import Evidence

FILE_NAME = "calibrator.json"


def fit_calibrators(
    uses: Mapping[str, str],
    batches: Iterable[Evidence],
    correct: NDArray[np.bool_],
    further: Callable[[type[Calibrator]], Iterable[Judged]] = lambda _: (),
) -> dict[str, tuple[str, Calibrator]]:
    """Fit, in one pass over the batches, those of the named calibrators that apply to them.

    `further` gives the batches that only one of them wants.
    """
    classes = {name: calibrator_class(use) for name, use in uses.items()}
    parts: dict[str, list[Observed]] = {name: [] for name in uses}
    for batch in batches:
        for name in list(parts):
            if reason := classes[name].refusal(batch):
                logging.info("skipped the calibrator '%s', which %s", name, reason)
                del parts[name]
            else:
                parts[name].append(classes[name].observe(batch))
        if not parts:
            break
    fitted = {}
    for name, observed in parts.items():
        outcomes = [correct]
        for batch, right in further(classes[name]):
            observed.append(classes[name].observe(batch))
            outcomes.append(right)
        fitted[name] = uses[name], classes[name].learn(joined(observed), np.concatenate(outcomes))
    return fitted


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
