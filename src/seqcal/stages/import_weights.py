from importlib.metadata import version
from pathlib import Path

from seqcal.catalog import MODELS
from seqcal.errors import InputError
from seqcal.files import atomic, read_json
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.dtrb_checkpoint import check_alphabet, load_checkpoint
from seqcal.models.recognizer import Recognizer
from seqcal.stages.command import run


def import_weights(source: Path, out: Path, card: Card) -> None:
    """Make a base model of a seqcal model's weights, or of deep-text-recognition-benchmark's."""
    model = folder.build(card)
    parameters = sum(parameter.numel() for parameter in model.parameters())
    record = {"parameters": parameters, "torch": version("torch")}
    if source.is_dir():  # this experiment's own base, to be read by its other head
        _load_folder(source, model, card)
        record = read_json(source / folder.DESCRIPTION)["training"]
    elif source.name == folder.WEIGHTS:
        _load_folder(source.parent, model, card)
        record["imported"] = source.parent.name
    else:
        check_alphabet(card.symbols)
        load_checkpoint(source, model)
        record["imported"] = source.name
    with atomic(out) as partial:
        folder.save(partial, model, card, record)


def _load_folder(source: Path, model: Recognizer, card: Card) -> None:
    theirs, found = folder.load(source)
    if (MODELS[found.use].twin or found.use) != (MODELS[card.use].twin or card.use):
        raise InputError(f"{source}: its 'use' is '{found.use}', and the config's '{card.use}'")
    if found.symbols != card.symbols:
        raise InputError(f"{source}: its 'symbols' are not the config's; see its model.json")
    if theirs.preprocess != model.preprocess:
        raise InputError(
            f"{source}: it was trained on {theirs.preprocess}, and the config's options give "
            f"{model.preprocess}"
        )
    folder.load_weights(source / folder.WEIGHTS, model)


if __name__ == "__main__":
    run(import_weights)
