"""Checks that each reduced text model learns: it must read back a small set that it trained on.

Usage: python checks/learn_small_set.py [MODEL ...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from seqcal.catalog import MODELS, SIZED
from seqcal.data.render.source import RenderedWords
from seqcal.data.store import Outcomes, Store, write_manifest, write_shard
from seqcal.errors import exit_on_input_error
from seqcal.hardware import pick_device
from seqcal.losses.nll import NLL
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.decoding import decode
from seqcal.text import ENGLISH, Alphabet
from seqcal.training import loop
from seqcal.training.batches import Batches
from seqcal.training.schedule import Schedule

WORDS = RenderedWords(
    name="small-set",
    count=128,
    difficulty=0.6,
    fonts=["DejaVuSans", "DejaVuSerif-Bold", "Roboto-Regular", "STIXGeneralItalic"],
)
SCHEDULE = Schedule(samples=24_000, batch_size=16, learning_rate=0.004)
REQUIRED_ACCURACY = 0.9
SEED = 0


def render(place: Path) -> Store:
    alphabet = Alphabet()
    samples = [sample for part in WORDS.parts(place) for sample in part()]
    write_shard(place, 0, [s._replace(label=alphabet.normalize(s.label)) for s in samples])
    write_manifest(place, 1, Outcomes())
    return Store(place)


def learn(name: str, store: Store) -> tuple[float, float]:
    """The share of the store's words that the trained model reads, and the seconds it trained."""
    torch.manual_seed(SEED)
    card = Card(use=name, options={"size": "reduced"}, symbols=ENGLISH, max_length=25)
    model, device = folder.build(card), pick_device()
    batches = Batches(store, card.alphabet, SCHEDULE, SEED, model.preprocess)
    record = loop.train(model, NLL(), batches, device)

    inputs = torch.from_numpy(model.preprocess([sample.data for sample in store]))
    _, strings = decode(model, inputs.to(device))
    texts = map(card.alphabet.decode, strings.tolist())
    right = sum(text == sample.label for text, sample in zip(texts, store, strict=True))
    return right / len(store), record["seconds"]


def main(names: list[str]) -> None:
    sized = [name for name, entry in MODELS.entries.items() if entry.options == SIZED]
    failed = []
    with TemporaryDirectory() as place:
        store = render(Path(place))
        for name in names or sized:
            accuracy, seconds = learn(name, store)
            print(f"{name}: {accuracy:.1%} of {len(store)} words, {seconds:.0f} s", flush=True)
            if accuracy <= REQUIRED_ACCURACY:
                failed.append(name)
    if failed:
        sys.exit(f"not over {REQUIRED_ACCURACY:.0%}: {', '.join(failed)}")


if __name__ == "__main__":
    with exit_on_input_error():
        main(sys.argv[1:])
