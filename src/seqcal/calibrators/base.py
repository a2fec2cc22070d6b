"""What every calibrator offers."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.catalog import CALIBRATORS
from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, checked
from seqcal.scores import Evidence, Scores
from seqcal.settings import Settings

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
