"""Feeds the loop. A batch depends only on the seed and the step's number."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import Dataset

from seqcal.data.store import Store
from seqcal.models.recognizer import Preprocess
from seqcal.models.strings import Similar, needed_width, pack, to_width
from seqcal.text import Alphabet
from seqcal.training.schedule import Schedule, pool

Rows = NDArray[np.int64]


class Batch(NamedTuple):
    inputs: Tensor
    labels: Tensor
    similar: Similar | None = None

    def to(self, device: torch.device) -> "Batch":
        def move(tensor: Tensor) -> Tensor:
            return tensor.to(device, non_blocking=True)

        similar = self.similar and Similar(*map(move, self.similar))
        return Batch(move(self.inputs), move(self.labels), similar)


class Batches(Dataset[Batch]):
    """Passes over the schedule's pool of a store, in a fresh order each time.

    Without `preprocess`, the labels are the inputs too, as a language model needs.
    `similar` gives the mined strings for places in the pool.
    """

    def __init__(
        self,
        store: Store,
        alphabet: Alphabet,
        schedule: Schedule,
        seed: int,
        preprocess: Preprocess | None = None,
        similar: Callable[[Rows], Similar] | None = None,
    ) -> None:
        self.store, self.alphabet, self.schedule, self.seed = store, alphabet, schedule, seed
        self.preprocess, self.similar = preprocess, similar
        self.rows = pool(len(store), schedule.samples)

    def __len__(self) -> int:
        return self.schedule.steps

    def __getitem__(self, step: int) -> Batch:
        if step >= len(self):
            raise IndexError(step)
        places = self._places(step)
        samples = self.store.read(self.rows[places])
        labels = pack([self.alphabet.encode(sample.label) for sample in samples])
        if self.preprocess is None:
            return Batch(labels, labels)
        inputs = torch.from_numpy(self.preprocess([sample.data for sample in samples]))
        if self.similar is None:
            return Batch(inputs, labels)
        # A decoder runs one step for each column of the labels, and has to score the longest.
        strings, present = self.similar(places)
        width = needed_width(labels, strings)
        return Batch(inputs, to_width(labels, width), Similar(to_width(strings, width), present))

    def _places(self, step: int) -> Rows:
        size = self.schedule.batch_size
        epochs, offsets = np.divmod(np.arange(step * size, (step + 1) * size), len(self.rows))
        return np.concatenate(
            [
                _order(len(self.rows), self.seed, epoch)[offsets[epochs == epoch]]
                for epoch in range(epochs[0], epochs[-1] + 1)
            ]
        )


@lru_cache(maxsize=2)
def _order(count: int, seed: int, epoch: int) -> Rows:
    return np.random.default_rng([seed, epoch]).permutation(count)
