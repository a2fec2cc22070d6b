"""Reads samples with a trained model, always in float32."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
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
from seqcal.models.outputs import Output
from seqcal.predictions import write_predictions
from seqcal.text import Alphabet

GREEDY = Decoding()


@dataclass(frozen=True)
class Reading:
    """A batch's decoded strings."""

    output: Output
    strings: torch.Tensor
    alphabet: Alphabet
    end_token: bool

    @property
    def texts(self) -> list[str]:
        return [self.alphabet.decode(tokens) for tokens in self.strings.tolist()]

    def log_confidence(self, temperature: float = 1.0) -> NDArray[np.float64]:
        tempered = self.output.tempered(temperature)
        return tempered.log_confidence(self.strings, self.end_token).cpu().numpy()


class Reader:
    def __init__(self, folder: Path, device: str = "auto", decoding: Decoding = GREEDY) -> None:
        self.device = pick_device(device)
        self.model, self.card = model_folder.load(folder)
        self.model.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.decoding = decoding
        # A CPU is fastest when a batch stays in its cache.
        self.batch_size = 512 if self.device.type == "cuda" else 64

    @torch.inference_mode()
    def read(self, files: Iterable[bytes]) -> Iterator[Reading]:
        remaining, alphabet = iter(files), self.card.alphabet
        while batch := list(islice(remaining, self.batch_size)):
            inputs = torch.from_numpy(self.model.preprocess(batch)).to(self.device)
            output, strings = decode(self.model, inputs, self.decoding.beam)
            yield Reading(output, strings, alphabet, self.decoding.end_token)

    def read_samples(self, samples: Iterable[Sample]) -> Iterator[Reading]:
        return self.read(sample.data for sample in samples)

    def predict(self, store: Store, calibrators: Mapping[str, Calibrator], out: Path) -> None:
        texts, log_confidence = [], []
        calibrated: dict[str, list[NDArray[np.float64]]] = {name: [] for name in calibrators}
        for reading in self.read_samples(store):
            texts += reading.texts
            log_confidence.append(reading.log_confidence())
            for name, calibrator in calibrators.items():
                calibrated[name].append(calibrator.confidence(reading))
        joined = {name: np.concatenate(parts) for name, parts in calibrated.items()}
        write_predictions(out, store.index, texts, np.concatenate(log_confidence), joined)
