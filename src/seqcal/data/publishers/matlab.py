"""Reads annotations from a MATLAB file."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from scipy.io import loadmat

from seqcal.errors import InputError


def read_variables(path: Path, *names: str) -> list[NDArray[Any]]:
    """The named arrays, flattened. The file's other variables are not loaded."""
    try:
        found = loadmat(path, variable_names=names)
    except MemoryError:
        raise
    except Exception as error:  # scipy raises whatever its parser happens to run into
        raise InputError(f"{path}: not a readable MATLAB 5 file: {error}") from None
    for name in names:
        if name not in found:
            raise InputError(f"{path}: the variable '{name}' is missing")
    return [found[name].ravel() for name in names]
