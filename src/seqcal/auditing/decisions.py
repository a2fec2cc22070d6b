"""The plain figures behind accepting, fixing and reviewing."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Prefix


@dataclass(frozen=True)
class Estimate:
    """As a page shows it: a quoted or a counted figure has no interval."""

    value: float
    low: float | None = None
    high: float | None = None

    def side_of(self, reference: float) -> int:
        """-1 or 1 where the whole interval is below or above `reference`, and otherwise 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > reference) - (self.high < reference)


@dataclass(frozen=True)
class RiskCurve:
    """`points` are (coverage, risk) pairs by rising coverage.

    `before` is the curve that a fix replaced, and `certified` the coverage of a threshold.
    """

    name: str
    points: Sequence[tuple[float, float]]
    before: Sequence[tuple[float, float]] = ()
    certified: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Automation:
    """A threshold, with the share that it accepts and the error among those.

    Without a threshold, `more_labels` says how many would give one, if any number would.
    """

    name: str
    max_error: float
    threshold: float | None
    coverage: Estimate | None = None
    error: Estimate | None = None
    more_labels: int | None = None


@dataclass(frozen=True)
class Fix:
    """A calibrator's metrics by name, and their paired differences from no calibrator's."""

    name: str
    metrics: dict[str, Estimate]
    changes: dict[str, Estimate]
    chosen: bool = False


@dataclass(frozen=True)
class Slice:
    """`gap` is mean confidence minus accuracy, so overconfidence is positive."""

    name: str
    n: int
    metrics: dict[str, Estimate]
    gap: Estimate


@dataclass(frozen=True)
class Mistake:
    item: str
    confidence: float
    prediction: str | None = None
    reference: str | None = None

    def excerpts(self, longest: int) -> list[str]:
        """The two texts. Longer ones start shortly before their first difference."""
        texts = [self.prediction or "", self.reference or ""]
        start = Prefix.similarity(texts[0], texts[1]) - longest // 4
        if start <= 0 or max(map(len, texts)) <= longest:
            return texts
        return ["\N{HORIZONTAL ELLIPSIS}" + text[start:] for text in texts]


def opposed(slices: Sequence[Slice]) -> tuple[Slice, Slice] | None:
    """The most overconfident and the most underconfident slice, if both are so beyond noise."""
    over, under = ([each for each in slices if each.gap.side_of(0) == side] for side in (1, -1))
    if not (over and under):
        return None
    return max(over, key=lambda s: s.gap.low or 0), min(under, key=lambda s: s.gap.high or 0)
