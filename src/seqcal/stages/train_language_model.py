from pathlib import Path

import torch

from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.hardware import pick_device
from seqcal.losses.nll import NLL
from seqcal.models.folder import save_weights
from seqcal.models.language import ClozeNetwork
from seqcal.stages.command import run
from seqcal.text import Alphabet
from seqcal.training import loop
from seqcal.training.batches import Batches
from seqcal.training.schedule import Schedule


def train_language_model(
    data: Path,
    out: Path,
    device: str,
    symbols: str,
    width: int,
    layers: int,
    training: Schedule,
    seed: int,
) -> None:
    """Train a cloze network on the training labels."""
    torch.manual_seed(seed)
    alphabet = Alphabet(symbols)
    model = ClozeNetwork(alphabet.classes, width, layers)
    loop.train(model, NLL(), Batches(Store(data), alphabet, training, seed), pick_device(device))
    with atomic(out) as partial:
        save_weights(partial, model)


if __name__ == "__main__":
    run(train_language_model)
