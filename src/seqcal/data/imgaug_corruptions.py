"""The rest of ImageNet-C, through imgaug. It runs in its own environment, envs/imgaug.yaml."""

from collections.abc import Callable
from functools import partial

import numpy as np
from imgaug.augmenters import imgcorruptlike

from seqcal.data.images import Pixels

LEAST_SIDE = 32  # imgaug refuses less, and many real crops are smaller


def __getattr__(name: str) -> Callable[[Pixels, int, np.random.RandomState], Pixels]:
    return partial(_corrupt, getattr(imgcorruptlike, f"apply_{name}"))


def _corrupt(
    apply: Callable[..., Pixels], image: Pixels, severity: int, random: np.random.RandomState
) -> Pixels:
    """A small crop is mirrored outwards first, so that its pixels keep their scale."""
    height, width = image.shape[:2]
    rows, columns = max(LEAST_SIDE - height, 0), max(LEAST_SIDE - width, 0)
    top, left = rows // 2, columns // 2
    padded = np.pad(image, [(top, rows - top), (left, columns - left), (0, 0)], "symmetric")
    corrupted = apply(padded, severity, seed=random.randint(2**31 - 1))
    return np.ascontiguousarray(corrupted[top : top + height, left : left + width])
