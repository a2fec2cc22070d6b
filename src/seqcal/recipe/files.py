"""The n-grams in a model's folder, as arrays.

Whatever reads samples imports this, and none of the rest: editing the recipe must not mine again.
"""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from seqcal.errors import InputError
from seqcal.files import FORMAT_METADATA, atomic, check_version

NGRAMS_FILE = "ngrams.safetensors"

Arrays = dict[str, NDArray[Any]]


def write_ngrams(path: Path, arrays: Arrays) -> None:
    with atomic(path) as partial:
        partial.write_bytes(save(arrays, FORMAT_METADATA))


def read_ngrams(model: Path) -> Arrays | None:
    """None for a model that has none."""
    if not (path := model / NGRAMS_FILE).is_file():
        return None
    try:
        with safe_open(path, "numpy") as file:
            check_version(path, (file.metadata() or {}).get("format_version"))
            return {name: file.get_tensor(name) for name in ("keys", "share", "escape")}
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}") from None
