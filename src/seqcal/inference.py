"""Reads samples with a trained model, always in float32."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from seqcal.calibrators.base import Calibrator
from seqcal.calibrators.decoding import Decoding
from seqcal.data.source import Sample
from seqcal.data.store import Store
from seqcal.hardware import pick_device
from seqcal.models import folder as model_folder
from seqcal.models.decoding import decode
from seqcal.predictions import write_predictions
from seqcal.reading import Reading
from seqcal.recipe.files import read_ngrams

GREEDY = Decoding()

Rows = Sequence[int] | NDArray[np.int64]
Scored = tuple[Reading, Mapping[str, NDArray[np.float64]]]
"""A batch, and further confidences of its strings, by name."""


class Reader:
    def __init__(self, folder: Path, device: str = "auto", decoding: Decoding = GREEDY) -> None:
        self.model, self.card = model_folder.load(folder)
        self.ngrams = read_ngrams(folder)
        self.device = pick_device(device, self.model.medium)
        self.model.ready_to_read(self.device)
        self.decoding = decoding
        # A CPU is fastest when a batch stays in its cache.
        self.batch_size = 512 if self.device.type == "cuda" else 64

    @torch.inference_mode()
    def read(self, files: Iterable[bytes]) -> Iterator[Reading]:
        for _, reading in self._decoded(files):
            yield reading

    def read_samples(self, samples: Iterable[Sample]) -> Iterator[Reading]:
        return self.read(sample.data for sample in samples)

    def predict(
        self,
        store: Store,
        calibrators: Mapping[str, Calibrator],
        out: Path,
        rows: Rows | None = None,
    ) -> None:
        def calibrated(files: Iterable[bytes]) -> Iterator[Scored]:
            for reading in self.read(files):
                yield reading, {name: c.confidence(reading) for name, c in calibrators.items()}

        score_store(store, calibrated, out, rows)

    def _decoded(self, files: Iterable[bytes]) -> Iterator[tuple[torch.Tensor, Reading]]:
        for batch in self._batches(files):
            inputs = torch.from_numpy(self.model.preprocess(batch)).to(self.device)
            output, strings = decode(self.model, inputs, self.decoding.beam)
            alphabet, end_token = self.card.alphabet, self.decoding.end_token
            yield inputs, Reading(output, strings, alphabet, end_token, self.ngrams)

    def _batches(self, files: Iterable[bytes]) -> Iterator[list[bytes]]:
        """Audio is padded to the longest of its batch, so a long file counts as several."""
        batch: list[bytes] = []
        room = 1.0
        for data in files:
            own = self.model.room_for(data)
            if batch and (len(batch) + 1) * max(room, own) > self.batch_size:
                yield batch
                batch, room = [], 1.0
            batch.append(data)
            room = max(room, own)
        if batch:
            yield batch


def score_store(
    store: Store,
    score: Callable[[Iterable[bytes]], Iterable[Scored]],
    out: Path,
    rows: Rows | None = None,
) -> None:
    """Write the predictions for `rows` of a store, in their order, or by default for all of it.

    Only a few numbers a sample outlive its batch.
    """
    index = store.index if rows is None else store.index.take(rows)
    # Samples of like length need little padding.
    order = np.argsort(index["seconds"].to_numpy(), kind="stable")
    samples = store.samples((order if rows is None else np.take(rows, order)).tolist())
    texts, log_confidence = [], []
    columns: defaultdict[str, list[NDArray[np.float64]]] = defaultdict(list)
    for reading, scores in score(sample.data for sample in samples):
        texts += reading.texts
        log_confidence.append(reading.log_confidence())
        for name, confidence in scores.items():
            columns[name].append(confidence)
    back = np.argsort(order)
    joined = {name: np.concatenate(parts)[back] for name, parts in columns.items()}
    texts = [texts[place] for place in back]
    write_predictions(out, index, texts, np.concatenate(log_confidence)[back], joined)
