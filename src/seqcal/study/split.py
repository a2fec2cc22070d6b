"""The check split: a fixed quarter of the validation data, on which nothing is fitted."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from seqcal.errors import InputError


def in_check_split(ids: Iterable[str]) -> NDArray[np.bool_]:
    """Decided by each id alone, so a sample never changes sides when others come or go."""
    check = np.array([blake2b(id_.encode()).digest()[0] % 4 == 0 for id_ in ids])
    if check.all() or not check.any():
        raise InputError(f"{len(check)} validation samples are too few to set a quarter aside")
    return check
