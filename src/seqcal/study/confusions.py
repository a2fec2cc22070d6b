"""What each symbol is mistaken for: the paper's F_vis and P_vis."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from seqcal.alignment import align
from seqcal.study.rows import Row

GAP = ""


def confusion_rows(readings: Iterable[tuple[str, str, Sequence[float]]]) -> Iterator[Row]:
    """`readings` holds each label, its prediction, and the probability of each symbol written.

    `frequency` is a pair's share of the true symbol's errors, and `probability` the mean with
    which the wrong symbol was written.
    """
    mistakes: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    errors: Counter[str] = Counter()
    for label, prediction, probabilities in readings:
        for i, j in align(label, prediction):
            true = GAP if i is None else label[i]
            written = GAP if j is None else prediction[j]
            if true != written:
                mistakes[true, written].append(0.0 if j is None else probabilities[j])
                errors[true] += 1
    for (true, written), found in sorted(mistakes.items(), key=lambda m: (-len(m[1]), m[0])):
        yield {
            "true": _code_point(true),
            "predicted": _code_point(written),
            "count": len(found),
            "frequency": len(found) / errors[true],
            "probability": fmean(found) if written else None,
        }


def _code_point(symbol: str) -> str:
    """A symbol may be a space or '=', which a table would lose or run."""
    return symbol and f"U+{ord(symbol):04X}"
