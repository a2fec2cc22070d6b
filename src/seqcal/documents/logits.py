"""Tells logits from probabilities, of which a second softmax would make nonsense."""

import numpy as np

from seqcal.errors import InputError
from seqcal.metrics.samples import SUM_TOLERANCE
from seqcal.scores.arrays import Array


def check_logits(name: str, rows: Array) -> None:
    if rows.size and rows.min() >= 0 and np.allclose(rows.sum(-1), 1, atol=SUM_TOLERANCE):
        raise InputError(
            f"every row of {name} is non-negative and sums to 1, as after a softmax. "
            "Give the logits from before it, or else the logarithms of these"
        )
