"""Error rates by character and by word."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from seqcal.metrics import Estimate
from seqcal.metrics.intervals import Resampling


def count_edits(
    texts: Sequence[str], references: Sequence[str], split: Callable[[str], Sequence[str]]
) -> NDArray[np.int64]:
    """[samples, 2]: each prediction's edit distance, and its reference's length, in tokens."""
    pairs = zip(map(split, texts), map(split, references), strict=True)
    return np.array([(Levenshtein.distance(text, truth), len(truth)) for text, truth in pairs])


def error_rate(counts: NDArray[np.int64]) -> Estimate:
    """All edits over all tokens, which insertions can take past 1.

    A sample's tokens err together, so the 95% interval is that of a ratio of sums over samples.
    """
    edits, tokens = counts.T
    total = max(int(tokens.sum()), 1)
    rate = float(edits.sum() / total)
    plan, standard_error = Resampling(), float(np.linalg.norm(edits - rate * tokens)) / total
    margin = plan.allow_for_unseen(plan.z * standard_error, 1 / len(edits))
    return plan.bounded(rate, rate - margin, rate + margin, most=np.inf)
