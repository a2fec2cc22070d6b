"""What every calibrator offers, and the file that keeps the fitted ones."""

import logging
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.calibrators.decoding import Decoding
from seqcal.catalog import CALIBRATORS
from seqcal.errors import InputError
from seqcal.files import read_json, write_json
from seqcal.metrics.samples import Floats, checked
from seqcal.scores import Evidence, Scores
from seqcal.settings import Settings

FILE_NAME = "calibrator.json"

Observed = dict[str, NDArray[Any]]
"""Named arrays with one row an item."""
Judged = tuple[Evidence, NDArray[np.bool_]]
"""A batch, and which of its items are right."""


class Calibrator(Settings):
    """Its fields are what it has learnt.

    It sees each batch once, since all of a model's logits may not fit in memory: `observe` keeps
    a few numbers for each item, and `learn` fits to those.
    """

    rescales_only: ClassVar[bool] = False
    """It maps the raw confidence alone, so it knows nothing more about which items are safest."""

    @classmethod
    def refusal(cls, evidence: Evidence) -> str | None:
        """Why it cannot apply to such evidence, worded to follow its name."""
        return None

    @classmethod
    def degradation(cls, medium: str) -> Callable[[bytes], bytes] | None:
        """What makes a worse copy of a file, if the pipeline should fit to such copies as well."""
        return None

    @classmethod
    def observe(cls, batch: Evidence) -> Observed:
        return {"confidence": raw_confidence(batch)}

    @classmethod
    @abstractmethod
    def learn(cls, observed: Observed, correct: NDArray[np.bool_]) -> Self: ...

    @abstractmethod
    def confidence(self, batch: Evidence) -> Floats: ...

    @property
    def features(self) -> list[str]:
        """The evidence's features that it reads."""
        return []

    @classmethod
    def fit(
        cls, batches: Iterable[Evidence], correct: ArrayLike, labels: ArrayLike | None = None
    ) -> Self:
        """`labels` are the true classes of class logits, for a calibrator that can use them."""
        parts = []
        for batch in batches:
            if reason := cls.refusal(batch):
                raise InputError(f"the calibrator {cls.__name__} {reason}")
            parts.append(cls.observe(batch))
        observed = joined(parts)
        items = len(next(iter(observed.values())))
        return cls.learn(observed, checked(np.zeros(items), correct).correct)


def joined(parts: list[Observed]) -> Observed:
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def raw_confidence(batch: Evidence) -> Floats:
    # A logarithm and back can change the last bit, and so move a tie across a threshold.
    return batch.confidence if isinstance(batch, Scores) else np.exp(batch.log_confidence())


def calibrator_class(use: str) -> type[Calibrator]:
    return CALIBRATORS.load_subclass(use, Calibrator)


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
