"""Feeds the loop. A batch depends only on the seed and the step's number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import Dataset

from seqcal import team
from seqcal.data.store import Store
from seqcal.models.recognizer import Preprocess
from seqcal.models.strings import Similar, needed_width, pack, to_width
from seqcal.text import Alphabet
from seqcal.training.schedule import Schedule, pool

Rows = NDArray[np.int64]

BATCHES_SORTED_TOGETHER = 24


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
    `similar` gives the mined strings for places in the pool. Each process of a team gets its share.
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
        self._seconds = store.index["seconds"].to_numpy()[self.rows]
        self._orders: dict[int, Rows] = {}

    def __len__(self) -> int:
        return self.schedule.steps

    def __getitem__(self, step: int) -> Batch:
        if step >= len(self):
            raise IndexError(step)
        places = self._places(step)[team.RANK :: team.SIZE]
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
                self._order(epoch)[offsets[epochs == epoch]]
                for epoch in range(epochs[0], epochs[-1] + 1)
            ]
        )

    def _order(self, epoch: int) -> Rows:
        if epoch not in self._orders:
            random = np.random.default_rng([self.seed, epoch])
            order = random.permutation(len(self.rows))
            if self._seconds.any():
                # The pass may start inside a batch, and its own batches begin after that one.
                first = -epoch * len(order) % self.schedule.batch_size
                order[first:] = self._by_length(order[first:], random)
            self._orders = {epoch: order}
        return self._orders[epoch]

    def _by_length(self, order: Rows, random: np.random.Generator) -> Rows:
        """Batches of like length, which need little padding, in a random order."""
        size = self.schedule.batch_size
        whole, rest = np.split(order, [len(order) // size * size])
        together = np.arange(len(whole)) // (size * BATCHES_SORTED_TOGETHER)
        batches = whole[np.lexsort([self._seconds[whole], together])].reshape(-1, size)
        return np.concatenate([random.permutation(batches).ravel(), rest])
