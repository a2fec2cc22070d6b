from importlib.metadata import version
from pathlib import Path

from seqcal.errors import InputError
from seqcal.files import atomic
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.dtrb_checkpoint import check_alphabet, load_checkpoint
from seqcal.stages.command import run


def import_weights(source: Path, out: Path, card: Card) -> None:
    """Make a base model of a seqcal model's weights, or of deep-text-recognition-benchmark's."""
    model = folder.build(card)
    if source.name == folder.WEIGHTS:
        source = source.parent
        found = folder.load(source)[1]
        for key in ("use", "symbols"):
            if (theirs := getattr(found, key)) != (ours := getattr(card, key)):
                raise InputError(f"{source}: its '{key}' is '{theirs}', and the config's '{ours}'")
        folder.load_weights(source / folder.WEIGHTS, model)
    else:
        check_alphabet(card.symbols)
        load_checkpoint(source, model)
    parameters = sum(parameter.numel() for parameter in model.parameters())
    record = {"imported": source.name, "parameters": parameters, "torch": version("torch")}
    with atomic(out) as partial:
        folder.save(partial, model, card, record)


if __name__ == "__main__":
    run(import_weights)
