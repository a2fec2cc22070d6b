"""The softmax of many rows at any temperature, a block at a time and with no copy of the whole."""

from collections.abc import Callable, Iterator
from typing import Literal, get_args

import numpy as np
from numpy.typing import DTypeLike

from seqcal.errors import InputError, nearest
from seqcal.metrics.samples import SUM_TOLERANCE, Floats, Integers
from seqcal.scores.arrays import Array, Runs
from seqcal.scores.memo import Memo

Scale = Literal["logit", "log", "probability"]
SCALES = get_args(Scale)
BLOCK = 1 << 17  # values; a block stays in the processor's cache
FEW_CLASSES = 128  # up to here, float64 costs little
UNDERFLOW = -746  # its exponential is 0


class Softmax:
    """Only the rows of `runs` are ever read, so padding may hold anything."""

    def __init__(self, values: Array, runs: Runs, scale: Scale | None) -> None:
        if scale is not None and scale not in SCALES:
            raise InputError(f"logits cannot have the scale '{scale}'; {nearest(scale, SCALES)}")
        if not len(runs.lengths):
            raise InputError("logits has no items")
        self.classes = values.shape[1]
        if self.classes < 2:
            raise InputError(
                "logits needs a column for each of at least 2 classes; "
                "for a binary model's one logit z, give the columns 0 and z"
            )
        self._values, self._scale = values, scale
        least = np.float64 if self.classes <= FEW_CLASSES else np.float32
        self._precision = np.promote_types(values.dtype, least)
        self._memo = Memo(len(values))
        self.best = np.zeros(len(values), np.int64)
        """Each row's most probable class, the first in a tie."""
        self._top = np.zeros(len(values))
        rows = runs.places()
        for _, block in self._blocks(rows):
            self.best[block] = values[block].argmax(1)  # a NaN, if there is one
        self._top[rows] = self._logarithm(values[rows, self.best[rows]].astype(np.float64))
        self._check(rows, runs)

    def log_probability(self, rows: Integers, columns: Integers, temperature: float) -> Floats:
        """Of one class for each row. The two broadcast against each other."""
        gaps = self._gaps(self._values[rows, columns], self._top[rows], temperature, np.float64)
        return gaps + self.log_top(rows, temperature)

    def log_top(self, rows: Integers, temperature: float) -> Floats:
        """The log-probability of each row's best class."""

        def compute(gaps: Array) -> Array:
            # The best class is kept out of the sum, so that confidences near 1 stay apart.
            return -np.log1p(np.exp(gaps, out=gaps).sum(1).astype(np.float64))

        return self._over_rivals("top", rows, compute, temperature)

    def shortfall(self, rows: Integers, columns: Integers) -> Floats:
        """How far the logit of one class for each row lies below the highest."""
        return -self._gaps(self._values[rows, columns], self._top[rows], 1.0, np.float64)

    def shortfall_moments(self, rows: Integers, temperature: float) -> tuple[Floats, Floats]:
        """Each row's mean and variance of the shortfall, for a class drawn from the softmax."""
        sums = np.empty((3, len(rows)))
        for place, block in self._blocks(rows):
            top = self._top[block, None]
            gaps = self._gaps(self._values[block], top, temperature, self._precision)
            weights = np.exp(gaps.clip(min=UNDERFLOW, out=gaps))  # or a mask would give 0 * -inf
            sums[0, place] = weights.sum(1)
            weights *= gaps
            sums[1:, place] = weights.sum(1), np.vecdot(weights, gaps)
        mean, square = sums[1:] / sums[0]
        return -temperature * mean, temperature**2 * (square - mean**2)

    def probabilities(self, rows: Integers, temperature: float) -> Floats:
        result = np.empty((len(rows), self.classes))
        for place, block in self._blocks(rows):
            gaps = self._gaps(self._values[block], self._top[block, None], temperature, np.float64)
            weights = np.exp(gaps)
            result[place] = weights / weights.sum(1, keepdims=True)
        return result

    def margin(self, rows: Integers) -> Floats:
        """The best class's probability less the second's."""
        second = self._over_rivals("second", rows, lambda gaps: gaps.max(1))
        return np.exp(self.log_top(rows, 1.0)) * np.abs(np.expm1(second))

    def entropy(self, rows: Integers) -> Floats:
        """As a share of the greatest possible: 0 is certain, and 1 uniform."""

        def weighted(gaps: Array) -> Array:
            gaps = gaps.clip(min=np.finfo(gaps.dtype).min)  # 0 log 0 is 0
            return (np.exp(gaps) * gaps).sum(1)

        log_top = self.log_top(rows, 1.0)
        nats = -log_top - np.exp(log_top) * self._over_rivals("entropy", rows, weighted)
        return (nats / np.log(self.classes)).clip(0, 1)

    def log_sum(self, rows: Integers) -> Floats:
        """The logarithm of the softmax's denominator, which is the negative energy."""
        return self._top[rows] - self.log_top(rows, 1.0)

    def _over_rivals(
        self, name: str, rows: Integers, reduce: Callable[[Array], Array], temperature: float = 1.0
    ) -> Floats:
        """Reduce each row's gaps, with -inf in the place of the best class."""

        def compute(missing: Integers) -> Floats:
            result = np.empty(len(missing))
            for place, block in self._blocks(missing):
                top = self._top[block, None]
                gaps = self._gaps(self._values[block], top, temperature, self._precision)
                gaps[np.arange(len(block)), self.best[block]] = -np.inf
                result[place] = reduce(gaps)
            return result

        return self._memo.get((name, temperature), rows, compute)

    def _gaps(self, values: Array, top: Floats, temperature: float, precision: DTypeLike) -> Array:
        """The tempered logits less their row's greatest. May overwrite `values`."""
        gaps = self._logarithm(values.astype(precision, copy=False))
        with np.errstate(over="ignore"):  # masks are often the lowest finite number
            gaps -= top.astype(precision, copy=False)
            gaps *= 1 / temperature
        return gaps

    def _logarithm(self, values: Array) -> Array:
        if self._scale != "probability":
            return values
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(values)

    def _blocks(self, rows: Integers) -> Iterator[tuple[slice, Integers]]:
        size = max(1, BLOCK // self.classes)
        for start in range(0, len(rows), size):
            yield slice(start, start + size), rows[start : start + size]

    def _are_probabilities(self, rows: Integers) -> Iterator[Array]:
        for _, block in self._blocks(rows):
            values = self._values[block]
            with np.errstate(over="ignore"):
                sums = values.sum(1, dtype=self._precision)
            yield (values.min(1) >= 0) & (np.abs(sums - 1) <= SUM_TOLERANCE)

    def _check(self, rows: Integers, runs: Runs) -> None:
        def refuse_unless(sound: Array, cause: str) -> None:
            if not sound.all():
                raise InputError(f"logits[{runs.owners()[sound.argmin()]}] {cause}")

        if not len(rows):
            return
        if self._scale == "probability":
            refuse_unless(
                np.concatenate(list(self._are_probabilities(rows))),
                "is declared as probabilities, and has a negative value or does not sum to 1",
            )
        refuse_unless(np.isfinite(self._top[rows]), "holds NaN or +inf, or nothing but -inf")
        if self._scale == "log":
            refuse_unless(
                np.abs(self.log_sum(rows)) <= SUM_TOLERANCE,
                "is declared as natural logarithms of probabilities, and these do not sum to 1",
            )
        if self._scale is None and all(each.all() for each in self._are_probabilities(rows)):
            raise InputError(
                "every row of logits is non-negative and sums to 1, as after a softmax; "
                "declare what they are with --scale probability or --scale logit "
                '(in Python, scale="probability" or scale="logit")'
            )
