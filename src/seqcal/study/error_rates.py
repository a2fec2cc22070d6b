"""Error rates by character and by word."""

from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from seqcal.metrics import Estimate

Z = NormalDist().inv_cdf(0.975)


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
    # The second term allows for mistakes too rare to be in the sample.
    margin = float(np.hypot(Z * np.linalg.norm(edits - rate * tokens) / total, Z**2 / len(edits)))
    return Estimate(rate, max(rate - margin, 0.0), rate + margin)
