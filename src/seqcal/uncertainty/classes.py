"""Several classifiers, or several dropout samples of one, as a single classifier."""

from functools import partial
from typing import Any

import numpy as np

from seqcal.metrics.samples import Floats
from seqcal.scores import ClassLogits
from seqcal.scores.arrays import Runs
from seqcal.scores.logits import Scorers, log_odds
from seqcal.scores.softmax import Scale
from seqcal.uncertainty.pooling import Entropies, each_member, mean_probabilities


class ClassEnsemble(ClassLogits):
    """`logits` is [members, items, classes]. A temperature acts on their mean probabilities."""

    def __init__(self, logits: Any, *, scale: Scale | None = None) -> None:
        members = each_member(logits, partial(ClassLogits, scale=scale))
        softmaxes = [member._softmax for member in members]
        runs = Runs.singles(len(members[0]))
        super().__init__(mean_probabilities(softmaxes, runs.places()), scale="probability")
        self.combination = f"the mean of {len(members)} members"
        votes = np.mean([member.predicted == self.predicted for member in members], axis=0)
        parts = Entropies.of(softmaxes, self._softmax, runs).scores(self.classes)
        self._scores = parts | {"agreement": votes}

    def features(self) -> dict[str, Floats]:
        own = {name: log_odds(self.score(name)) for name in self._scores}
        # The share of votes is often exactly 1, whose log-odds would dwarf the others.
        return super().features() | own | {"agreement": self.score("agreement")}

    def _scorers(self) -> Scorers:
        own = {name: partial(np.take, each, self._items) for name, each in self._scores.items()}
        return {
            "mean_probability": self._probability,
            "margin": super()._scorers()["margin"],
            **own,
        }
