from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from seqcal.catalog import METHODS
from seqcal.data.store import Store
from seqcal.errors import InputError
from seqcal.files import atomic
from seqcal.hardware import pick_device
from seqcal.mining.lists import MinedLists
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.stages.command import run
from seqcal.training import loop
from seqcal.training.archive import keep
from seqcal.training.batches import Batches
from seqcal.training.schedule import Schedule


def train(
    data: Path,
    out: Path,
    archive: Path,
    device: str,
    card: Card,
    method: str,
    options: dict[str, Any],
    schedule: Schedule,
    seed: int,
    start: Path | None = None,
    mined: list[Path] = [],  # noqa: B006 (never changed)
) -> None:
    """Train a recogniser with one loss, from scratch or from the model `start`."""
    torch.manual_seed(seed)
    model = folder.load(start)[0] if start else folder.build(card)
    try:
        loss = METHODS.load(method)(**options)
    except TypeError as error:
        raise InputError(f"the method '{method}' refuses its options: {error}") from None
    similar = MinedLists(mined) if mined else None
    batches = Batches(Store(data), card.alphabet, schedule, seed, model.preprocess, similar)
    record = loop.train(model, loss, batches, pick_device(device))
    recipe = {"method": method, "options": options, "schedule": schedule.model_dump(), "seed": seed}
    with atomic(out) as partial:
        folder.save(partial, model, card, recipe | record | {"torch": version("torch")})
    keep(out, archive)


if __name__ == "__main__":
    run(train)
