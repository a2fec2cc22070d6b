"""The statistics behind CASLS: what a model wrote for each true token, after each token before."""

from collections import Counter
from collections.abc import Iterable, Sequence

from seqcal.alignment import align

Confusions = Counter[tuple[int, int, int]]
"""By previous, true and written token. Token 0 stands for the start, a gap and the end."""


def count_confusions(pairs: Iterable[tuple[Sequence[int], Sequence[int]]]) -> Confusions:
    """`pairs` holds labels and predictions."""
    counts = Confusions()
    for label, prediction in pairs:
        previous = 0
        for i, j in align(label, prediction):
            true = 0 if i is None else label[i]
            counts[previous, true, 0 if j is None else prediction[j]] += 1
            previous = true or previous
        # Without the ends that were right, one surplus token would make every end error-prone.
        counts[previous, 0, 0] += 1
    return counts
