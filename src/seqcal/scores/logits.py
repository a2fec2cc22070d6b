"""What all evidence with logits shares: named scores, and selection of items without a copy."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Self

import numpy as np

from seqcal.errors import InputError, nearest
from seqcal.metrics.samples import Floats
from seqcal.scores.arrays import Array, Runs, Selection
from seqcal.scores.evidence import Kind, Temperatures
from seqcal.scores.plain import Scores
from seqcal.scores.softmax import Scale, Softmax

Scorers = dict[str, Callable[[], Floats]]
LEAST_SHARE = 1e-15


class Logits(ABC):
    kind: Kind
    combination: str | None = None
    """How several pages or members became one output, which a calibration remembers."""

    def __init__(self, values: Array, runs: Runs, scale: Scale | None) -> None:
        self._softmax = Softmax(values, runs, scale)
        self._items = np.arange(len(runs.lengths))
        self.classes = self._softmax.classes

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, rows: Selection) -> Self:
        """Some of the items. They share the logits, and whatever has been computed from them."""
        selected = copy(self)
        selected._items = np.atleast_1d(self._items[rows])
        return selected

    @abstractmethod
    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats: ...

    @abstractmethod
    def features(self) -> dict[str, Floats]: ...

    @abstractmethod
    def _scorers(self) -> Scorers:
        """The first is the probability of the prediction."""

    @property
    def score_names(self) -> list[str]:
        return list(self._scorers())

    def score(self, name: str | None = None) -> Floats:
        """From 0 to 1, and higher where surer. By default, the probability of the prediction."""
        scorers = self._scorers()
        if name is not None and name not in scorers:
            raise InputError(f"{self.kind} have no score '{name}'; {nearest(name, scorers)}")
        return scorers[name or self.score_names[0]]()

    def scored_by(self, name: str | None) -> Self | Scores:
        """Evidence whose confidence is that score. Only the default keeps its temperature."""
        if name in (None, self.score_names[0]):
            return self
        return Scores(
            self.score(name), self.features(), score_name=name, combination=self.combination
        )

    def _probability(self) -> Floats:
        return np.exp(self.log_confidence())


def log_odds(share: Floats) -> Floats:
    """Spreads out the values near 0 and 1, where most lie, and stays finite."""
    return np.log(share.clip(min=LEAST_SHARE) / (1 - share).clip(min=LEAST_SHARE))
