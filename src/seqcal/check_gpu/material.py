"""Models and samples to check with. Nothing is downloaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from seqcal.catalog import MODELS
from seqcal.data.prepare import prepare
from seqcal.data.render.source import RenderedWords
from seqcal.data.sieve import Sieve
from seqcal.data.source import Sample
from seqcal.data.speech.audio import Audio, encode
from seqcal.data.store import Outcomes, Store, write_manifest, write_shard
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.recognizer import Recognizer
from seqcal.text import ENGLISH, Alphabet
from seqcal.training.batches import Batches
from seqcal.training.schedule import Schedule

CPU = torch.device("cpu")
MAX_LENGTH = 25
RATE = 16_000
REDUCED = {"size": "reduced", "channels": 8, "hidden": 8}


@dataclass(frozen=True)
class Subject:
    """A model, and samples of its medium."""

    card: Card
    medium: str
    store: Store

    def build(self, seed: int = 0) -> Recognizer:
        torch.manual_seed(seed)
        return folder.build(self.card)

    def batches(self, model: Recognizer, steps: int, batch_size: int, **more: Any) -> Batches:
        schedule = Schedule(samples=steps * batch_size, batch_size=batch_size, warmup=0, **more)
        return Batches(self.store, self.card.alphabet, schedule, 0, model.preprocess)

    def files(self, count: int) -> list[bytes]:
        return [sample.data for sample in self.store.read(np.arange(count) % len(self.store))]


class Material:
    def __init__(self, scratch: Path, reduced: bool) -> None:
        self._options = REDUCED if reduced else {}
        words = RenderedWords(name="words", count=16 if reduced else 512, fonts=["DejaVuSans"])
        prepare([words], scratch, Sieve("train", Alphabet(), MAX_LENGTH), scratch / "image")
        _write_noise(scratch / "audio", seconds=0.8 if reduced else 4.5)
        self._stores = {medium: Store(scratch / medium) for medium in ("image", "audio")}

    def subject(self, name: str) -> Subject:
        taken = MODELS[name].options or {}
        options = {key: value for key, value in self._options.items() if key in taken}
        card = Card(use=name, options=options, symbols=ENGLISH, max_length=MAX_LENGTH)
        medium = MODELS.load_subclass(name, Recognizer).medium
        return Subject(card, medium, self._stores[medium])


def _write_noise(store: Path, seconds: float) -> None:
    """Clips of unequal lengths, with three symbols a second, as in read Mandarin."""
    random, samples = np.random.default_rng(0), []
    for number, length in enumerate(seconds * random.uniform(0.8, 1.2, 64)):
        sound = Audio(random.normal(0, 0.1, int(length * RATE)).astype(np.float32), RATE)
        label = "".join(random.choice(list(ENGLISH), round(3 * length)))
        samples.append(Sample(str(number), "noise", label, encode(sound), seconds=sound.seconds))
    write_shard(store, 0, samples)
    write_manifest(store, 1, Outcomes())
