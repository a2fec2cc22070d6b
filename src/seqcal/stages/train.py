import logging
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from seqcal.catalog import METHODS
from seqcal.data.store import Store
from seqcal.errors import DivergedError, InputError
from seqcal.files import read_json, write_json
from seqcal.hardware import pick_device
from seqcal.marks import DIVERGED
from seqcal.mining.confusion_file import read_confusions
from seqcal.mining.files import MinedLists
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.stages.command import run
from seqcal.training import loop
from seqcal.training.archive import Save, train_once
from seqcal.training.batches import Batches
from seqcal.training.checkpoint import Checkpoint
from seqcal.training.schedule import Schedule


def train(
    data: Path,
    out: Path,
    archive: Path,
    device: str,
    code: str,
    card: Card,
    method: str,
    options: dict[str, Any],
    schedule: Schedule,
    seed: int,
    keep_outdated: bool = False,
    start: Path | None = None,
    mined: tuple[Path, ...] = (),
    confusions: Path | None = None,
    choice: Path | None = None,
) -> None:
    """Train a recogniser with one loss, from scratch or from the model `start`.

    A further seed takes its options from `choice`, the result of the first seed's sweep.
    """
    if choice and "options" not in (chosen := read_json(choice)):
        return write_json(out / DIVERGED, {"cause": "the first seed diverged"})
    options = chosen["options"] if choice else options
    recipe = {"method": method, "options": options, "schedule": schedule.model_dump(), "seed": seed}
    recipe["data"] = Store(data).digest

    def learn(checkpoint: Checkpoint) -> Save:
        torch.manual_seed(seed)
        model = folder.load(start)[0] if start else folder.build(card)
        statistics = {"confusions": read_confusions(confusions)} if confusions else {}
        try:
            loss = METHODS.load(method)(**options, **statistics)
        except TypeError as error:
            raise InputError(f"the method '{method}' refuses its options: {error}") from None
        similar = MinedLists(mined) if mined else None
        batches = Batches(Store(data), card.alphabet, schedule, seed, model.preprocess, similar)
        try:
            record = loop.train(model, loss, batches, pick_device(device, model.medium), checkpoint)
        except DivergedError as error:
            if start is None:
                raise
            logging.warning("diverged: %s; the study goes on without this setting", error.cause)
            mark = {"cause": error.cause}
            return lambda into: write_json(into / DIVERGED, mark)
        record |= {"code": code, "torch": version("torch")}
        return lambda into: folder.save(into, model, card, recipe | record)

    files = filter(None, [start and start / folder.WEIGHTS, *mined, confusions])
    train_once(learn, [recipe, card.model_dump()], files, code, archive, out, keep_outdated)


if __name__ == "__main__":
    run(train)
