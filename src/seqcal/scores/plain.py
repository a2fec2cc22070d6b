"""Confidences that come without logits."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import Floats, check_fractions
from seqcal.scores.arrays import Selection, as_array
from seqcal.scores.evidence import Kind, Temperatures, one_temperature


class Scores:
    """`score_name` says which score of some logits these are. A calibration refuses any other."""

    kind: Kind = "scores"

    def __init__(
        self,
        confidence: Any,
        features: Mapping[str, Any] | None = None,
        *,
        score_name: str | None = None,
        combination: str | None = None,
    ) -> None:
        self.score_name = score_name
        self.confidence, self.combination = _column("confidence", confidence), combination
        check_fractions("confidence", self.confidence, "a probability")
        self._features = {name: _column(name, each) for name, each in (features or {}).items()}
        for name, values in self._features.items():
            if len(values) != len(self):
                raise InputError(f"{name} has {len(values)} values and confidence has {len(self)}")
            if not (finite := np.isfinite(values)).all():
                at = finite.argmin()
                raise InputError(f"{name}[{at}] is {values[at]}, and a feature must be finite")

    def __len__(self) -> int:
        return len(self.confidence)

    def __getitem__(self, rows: Selection) -> "Scores":
        features = {name: each[rows] for name, each in self._features.items()}
        return Scores(
            self.confidence[rows],
            features,
            score_name=self.score_name,
            combination=self.combination,
        )

    def log_confidence(self, temperature: Temperatures = 1.0) -> Floats:
        if one_temperature(temperature) != 1:
            raise InputError("a temperature needs logits, and these confidences have none")
        with np.errstate(divide="ignore"):
            return np.log(self.confidence)

    def features(self) -> dict[str, Floats]:
        return dict(self._features)


def _column(name: str, values: Any) -> Floats:
    array = as_array(name, values)
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}, and must hold one value an item")
    return array.astype(np.float64, copy=False)
