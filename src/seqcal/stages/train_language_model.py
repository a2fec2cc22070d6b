from pathlib import Path

import torch

from seqcal.data.store import Store
from seqcal.hardware import pick_device
from seqcal.losses.nll import NLL
from seqcal.models.folder import WEIGHTS, save_weights
from seqcal.models.language import ClozeNetwork
from seqcal.stages.command import run
from seqcal.text import Alphabet
from seqcal.training import loop
from seqcal.training.archive import Save, train_once
from seqcal.training.batches import Batches
from seqcal.training.checkpoint import Checkpoint
from seqcal.training.schedule import Schedule


def train_language_model(
    data: Path,
    out: Path,
    archive: Path,
    device: str,
    code: str,
    symbols: str,
    width: int,
    layers: int,
    training: Schedule,
    seed: int,
    keep_outdated: bool = False,
) -> None:
    """Train a cloze network on the training labels."""
    store, alphabet = Store(data), Alphabet(symbols)

    def learn(checkpoint: Checkpoint) -> Save:
        torch.manual_seed(seed)
        model = ClozeNetwork(alphabet.classes, width, layers)
        batches = Batches(store, alphabet, training, seed)
        loop.train(model, NLL(), batches, pick_device(device), checkpoint)

        def save(into: Path) -> None:
            into.mkdir()
            save_weights(into / WEIGHTS, model)

        return save

    recipe = [store.digest, symbols, width, layers, training.model_dump(), seed]
    train_once(learn, recipe, [], code, archive, out, keep_outdated)


if __name__ == "__main__":
    run(train_language_model)
