"""A model on disk: `model.json` describes it, and `weights.safetensors` holds its weights."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file
from safetensors.torch import save as serialise
from torch import nn

from seqcal.catalog import MODELS
from seqcal.errors import InputError
from seqcal.files import FORMAT_METADATA, read_json, write_json
from seqcal.models.card import Card
from seqcal.models.heads import CtcHead
from seqcal.models.recognizer import Recognizer

DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"


def build(card: Card) -> Recognizer:
    kind = MODELS.load_subclass(card.use, Recognizer)
    arguments: list[Any] = [card.alphabet.classes, card.max_length]
    try:
        return kind(*arguments, **card.options)
    except (TypeError, ValueError, KeyError, RuntimeError) as error:
        raise InputError(f"the model '{card.use}' refuses its options: {error}") from None


def save(folder: Path, model: Recognizer, card: Card, training: dict[str, Any]) -> None:
    description = {"model": card.model_dump(), "preprocessing": repr(model.preprocess)}
    head = "ctc" if isinstance(model.decoder, CtcHead) else "attention"
    write_json(folder / DESCRIPTION, description | {"head": head, "training": training})
    save_weights(folder / WEIGHTS, model)


def load(folder: Path) -> tuple[Recognizer, Card]:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(f"{folder}: not a model folder, since it has no {DESCRIPTION}")
    try:
        card = Card.model_validate(read_json(path).get("model"))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, ["model", *fault["loc"]]))
        raise InputError(f"{path}: {place}: {fault['msg']}") from None
    model = build(card)
    load_weights(folder / WEIGHTS, model)
    return model.eval(), card


def save_weights(path: Path, model: nn.Module) -> None:
    tensors = {name: tensor.contiguous().cpu() for name, tensor in model.state_dict().items()}
    path.write_bytes(serialise(tensors, FORMAT_METADATA))  # so that a full disk is an OSError


def load_weights(path: Path, model: nn.Module) -> None:
    try:
        model.load_state_dict(load_file(path))
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    except RuntimeError as error:
        first = str(error).splitlines()[1].strip()
        raise InputError(f"{path}: the weights belong to another model: {first}") from None
