"""The canonical calibration error: whether whole vectors of probabilities come true."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.classes import checked_classes, in_fixed_order
from seqcal.metrics.intervals import Estimate, Resampling
from seqcal.metrics.samples import Floats, Integers

# By the number of classes. Each adds a dimension, in which an item's neighbours must still be
# near. Beyond four dimensions, more items narrow the interval faster than they bring them nearer.
LEAST_ITEMS = {2: 100, 3: 500, 4: 2500, 5: 20_000}
LEAST_FINE_CELL = 2


def canonical_error(
    probabilities: ArrayLike,
    labels: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate:
    """The root mean squared distance of each vector from the frequencies of its labels.

    Two items with like vectors share their miscalibration but not their luck, so the product of
    their residuals estimates its square, and noise does not inflate it.
    """
    plan, classes = Resampling(level=level), checked_classes(probabilities, labels)
    _check_enough(*classes.probabilities.shape)
    (table, truth), plan = in_fixed_order(classes, groups, plan)
    if plan.groups is not None:  # Equal rows of different groups need a fixed order too.
        order = np.argsort(plan.groups.of_item, kind="stable")
        table, truth, plan = table[order], truth[order], plan.among(order)
    residuals = np.eye(table.shape[1])[truth] - table

    def squared(cells: Integers) -> tuple[float, float]:
        products, paired = _products(residuals, cells, plan)
        # Each item is on both sides of its pairs.
        error = plan.among(paired).standard_error(2 * products)
        return float(products.mean()), plan.allow_for_unseen(plan.z * error, 1 / len(products))

    # Cells blur the error and so only lower it. That leaves the lower end sound with large cells,
    # which have less noise, while the upper end needs the smallest.
    coarse = _split(table, np.zeros(len(table), np.int64), round(len(table) ** (1 / 3) / 2))
    value, margin = squared(coarse)
    fine_high = sum(squared(_split(table, coarse, LEAST_FINE_CELL)))
    # The smallest still blur, so allow as much again as they may have revealed.
    high = max(max(value, 0) + margin, fine_high + (fine_high - max(value, 0)))
    return plan.bounded(*np.sqrt(np.maximum([value, value - margin, high], 0)), most=sqrt(2))


def _check_enough(items: int, classes: int) -> None:
    if classes not in LEAST_ITEMS:
        cause = (
            f"can be estimated for at most {max(LEAST_ITEMS)} classes, and these have {classes:,}"
        )
    elif items < LEAST_ITEMS[classes]:
        cause = (
            f"of {classes} classes needs {LEAST_ITEMS[classes]:,} items, and there are {items:,}"
        )
    else:
        return
    raise InputError(
        f"the canonical calibration error {cause}: too few items would have like probabilities. "
        "Use the class-wise, top-label and top-r ECE instead"
    )


def _split(table: Floats, cells: Integers, least: int) -> Integers:
    """Cut each cell at the mean of its most varied class, while both parts keep `least` items.

    The labels play no part, and equal vectors stay together.
    """
    cells, rows = cells.copy(), np.arange(len(table))
    own, unused = cells.copy(), cells.max() + 1
    while len(rows):
        sizes, points = np.bincount(own), table[rows]
        points -= (_totals(points, own) / sizes[:, None])[own]
        widest = _totals(points**2, own).argmax(axis=1)
        above = points[np.arange(len(rows)), widest[own]] > 0
        upper = np.bincount(own, above)
        cut = np.minimum(upper, sizes - upper) >= least
        kept = cut[own]
        rows, own = rows[kept], (2 * (np.cumsum(cut) - 1)[own] + above)[kept]
        cells[rows] = unused + own
        unused += 2 * cut.sum()
    return np.unique(cells, return_inverse=True)[1]


def _products(residuals: Floats, cells: Integers, plan: Resampling) -> tuple[Floats, Integers]:
    """Each residual times the mean of the others in its cell, and the rows that have others.

    An item's own group shares its luck, and so is left out too.
    """
    others, count = _totals(residuals, cells)[cells], np.bincount(cells)[cells]
    if plan.groups is None:
        others -= residuals
        count -= 1
    else:
        cell_and_group = cells * len(plan.groups.sizes) + plan.groups.of_item
        _, kin = np.unique(cell_and_group, return_inverse=True)
        others -= _totals(residuals, kin)[kin]
        count -= np.bincount(kin)[kin]
    if 2 * len(paired := np.flatnonzero(count)) < len(cells):
        raise InputError(
            "the canonical calibration error compares like items of different groups, "
            "and most of these are only like those of their own group"
        )
    return np.einsum("ij,ij->i", residuals, others)[paired] / count[paired], paired


def _totals(values: Floats, cells: Integers) -> Floats:
    columns = [np.bincount(cells, column) for column in values.T]
    return np.stack(columns, axis=1, dtype=np.float64)
