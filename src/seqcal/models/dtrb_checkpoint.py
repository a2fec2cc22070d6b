"""Imports the `.pth` files of deep-text-recognition-benchmark (DTRB)."""

import pickle
from pathlib import Path

import torch
from torch import Tensor

from seqcal.errors import InputError
from seqcal.models.dtrb import HEIGHT, DtrbRecognizer
from seqcal.models.dtrb_layout import FEATURES, Weights, from_dtrb, to_dtrb
from seqcal.models.recognizer import Recognizer
from seqcal.text import ENGLISH

GRID = "Transformation.GridGenerator"
SPECIAL_CLASSES = {"Prediction.bias": 1, "Prediction.generator.bias": 2}
"""By the last layer's bias: CTC adds the blank to the symbols, and attention GO and the end."""


def check_alphabet(symbols: str) -> None:
    """A checkpoint does not name its symbols, so another order would be misread in silence."""
    if symbols != ENGLISH:
        raise InputError(
            f"a DTRB checkpoint needs the symbols '{ENGLISH}' in this order, not '{symbols}'"
        )


def load_checkpoint(path: Path, model: Recognizer) -> None:
    """Fill `model` from the file. If the file is refused, the model stays as it was."""
    name = type(model).__name__
    if not isinstance(model, DtrbRecognizer):
        raise InputError(f"{path}: {name} has no DTRB form; only TRBA, TRBC and CRNN have one")
    if model.size != "published":
        raise InputError(f"{path}: a DTRB checkpoint needs the published size, not '{model.size}'")
    given, wanted = _read(path), to_dtrb(model)
    if fault := _misfit(given, wanted, name, model.width):
        raise InputError(f"{path}: {fault}")
    from_dtrb(given, model)


def _read(path: Path) -> Weights:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    with file:
        try:
            stored = torch.load(file, map_location="cpu", weights_only=True)
        except pickle.UnpicklingError:
            raise InputError(
                f"{path}: damaged or unsafe: it holds something other than plain tensors, "
                "and loading that could run code"
            ) from None
        except Exception as error:  # broken bytes raise errors of almost any type
            cause = str(error).partition("\n")[0].partition(". ")[0] or "it ends early"
            raise InputError(f"{path}: damaged, or not a torch file: {cause}") from None
    if not (
        isinstance(stored, dict)
        and all(isinstance(key, str) and isinstance(value, Tensor) for key, value in stored.items())
    ):
        raise InputError(f"{path}: not a DTRB checkpoint, which is a flat dict of tensors")
    return {key.removeprefix("module."): tensor for key, tensor in stored.items()}


def _misfit(given: Weights, wanted: Weights, name: str, width: int) -> str | None:
    """Why `given` cannot stand for `wanted`, with the broadest cause first."""
    if not any(key.startswith(FEATURES) for key in given):
        return f"not a DTRB checkpoint, since it has no {FEATURES}"
    if _architecture(given) != _architecture(wanted):
        return f"it holds {_architecture(given)}, but {name} is {_architecture(wanted)}"
    for key, special in SPECIAL_CLASSES.items():
        if key in given and key in wanted and given[key].numel() != wanted[key].numel():
            theirs, ours = given[key].numel() - special, wanted[key].numel() - special
            return f"it writes {theirs} symbols, but the model's alphabet has {ours}"
    # The spline's tables are computed, not learnt, but they tell the crop's size.
    grid = given.get(f"{GRID}.P_hat")
    if grid is not None and grid.shape[:1] != (HEIGHT * width,):
        return f"it was trained on crops of another size than {HEIGHT}x{width}"

    for key, tensor in wanted.items():
        if key not in given:
            return f"{key} is missing"
        if given[key].shape != tensor.shape:
            return f"{key} has the shape {list(given[key].shape)}, not {list(tensor.shape)}"
        if given[key].is_meta or given[key].is_sparse or not given[key].isfinite().all():
            return f"damaged: {key} is not a full tensor of finite numbers"
    for key in given:
        if not (key in wanted or key.startswith(GRID) or key.endswith(".num_batches_tracked")):
            return f"{name} has no place for {key}"
    return None


def _architecture(weights: Weights) -> str:
    """In DTRB's notation, as in the names of its files."""

    def stage(prefixes: dict[str, str]) -> str:
        found = (name for name, prefix in prefixes.items() if has(prefix))
        return next(found, "None")

    def has(prefix: str) -> bool:
        return any(key.startswith(prefix) for key in weights)

    features = {"ResNet": f"{FEATURES}.layer1.", "RCNN": f"{FEATURES}.3.wgf_u.", "VGG": FEATURES}
    stages = [
        {"TPS": "Transformation."},
        features,
        {"BiLSTM": "SequenceModeling."},
        {"Attn": "Prediction.attention_cell.", "CTC": "Prediction."},
    ]
    return "-".join(map(stage, stages))
