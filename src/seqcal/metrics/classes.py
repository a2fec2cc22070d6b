"""Metrics of a classifier's whole vector of probabilities."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.errors import InputError
from seqcal.metrics.binning import Binning
from seqcal.metrics.calibration_intervals import gap_estimate
from seqcal.metrics.class_gaps import class_gap_estimate
from seqcal.metrics.groups import grouped
from seqcal.metrics.intervals import Estimate, Linear, Resampling
from seqcal.metrics.proper import loss_estimate, surprise
from seqcal.metrics.samples import (
    SUM_TOLERANCE,
    Floats,
    Integers,
    Samples,
    check_count,
    check_fractions,
    matching,
    numbers,
    refuse,
)

# Probabilities saved in half precision, or to a few decimals, miss 1 by less than this.


class Classes(NamedTuple):
    probabilities: Floats
    labels: Integers

    @property
    def of_label(self) -> Floats:
        return self.probabilities[np.arange(len(self.labels)), self.labels]


def summarize_classes(
    probabilities: ArrayLike,
    labels: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    top: int = 2,
    bins: int = 15,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Estimate]:
    """What `summarize` can't see in the top confidence. No name is in both results.

    `probabilities` is items x classes, and `labels` holds column numbers. `top` is the r of the
    top-r errors. Of two equally probable classes, the lower-numbered ranks first.
    """
    check_count("top", top)
    plan = Resampling(resamples, level, seed)
    classes, plan = in_fixed_order(checked_classes(probabilities, labels), groups, plan)
    table, truth = classes
    total, count = table.shape
    if top > count:
        raise InputError(f"top is {top}, and there are only {count} classes")
    binning, predicted, of_label = Binning(bins), table.argmax(axis=1), classes.of_label
    squared = np.maximum(np.einsum("ij,ij->i", table, table) - 2 * of_label + 1, 0)
    rth, within_top = _top_samples(classes, top)

    def ece(samples: Samples) -> Estimate:
        order = np.argsort(samples.keys())
        ranked = samples.take(order)
        return gap_estimate(ranked, binning.split(ranked), plan.among(order))

    predicted_as = (np.flatnonzero(predicted == each) for each in range(count))
    return {
        "macro_f1": plan.around(_macro_f1(predicted, truth, count), down=1 / total),
        "class_brier": loss_estimate(squared, plan, most=2),
        "class_nll": loss_estimate(surprise(of_label), plan, most=inf),
        "top_label_ece": class_gap_estimate(table, truth, predicted_as, bins, plan),
        "top_r_ece": ece(rth),
        "within_top_r_ece": ece(within_top),
        "class_wise_ece": class_gap_estimate(table, truth, [slice(None)] * count, bins, plan),
    }


def checked_classes(probabilities: ArrayLike, labels: ArrayLike) -> Classes:
    table = np.ascontiguousarray(numbers("probabilities", probabilities, 2), dtype=np.float64)
    truth, count = matching("labels", labels, table, "probabilities"), table.shape[1]
    if count < 2:
        raise InputError(
            f"probabilities has shape {table.shape}, and needs a column for each class"
        )
    check_fractions("probabilities", table, "a probability")
    sums = table.sum(axis=1)
    refuse("the sum of probabilities", sums, np.abs(sums - 1) > SUM_TOLERANCE, "1")
    refuse("labels", truth, ~np.isin(truth, np.arange(count)), f"a class from 0 to {count - 1}")
    return Classes(table, truth.astype(np.int64))


def in_fixed_order(
    classes: Classes, groups: ArrayLike | None, plan: Resampling
) -> tuple[Classes, Resampling]:
    """Sort by a hash of each row, so that sums round alike however the rows came."""
    table, truth = classes
    factors = np.random.default_rng(0).integers(2**64, size=table.shape[1], dtype=np.uint64) | 1
    order = np.argsort(table.view(np.uint64) @ factors + truth.view(np.uint64))
    classes = Classes(table[order], truth[order])
    if groups is not None:
        plan = replace(plan, groups=grouped(groups, order, classes.of_label, classes.labels))
    return classes, plan


def _top_samples(classes: Classes, top: int) -> tuple[Samples, Samples]:
    """Whether the label is the r-th most probable class, and whether it is among the first r."""
    table, truth = classes
    of_label = classes.of_label[:, None]
    tied_ahead = (table == of_label) & (np.arange(table.shape[1]) < truth[:, None])
    ahead = ((table > of_label) | tied_ahead).sum(axis=1)
    highest = np.partition(table, -top, axis=1)[:, -top:]
    return (
        Samples(highest[:, 0].copy(), ahead == top - 1),
        Samples(np.minimum(highest.sum(axis=1), 1), ahead < top),
    )


def _macro_f1(predicted: Integers, truth: Integers, count: int) -> Linear:
    """The mean F1 of the classes that occur, as a label or as a prediction."""
    right = predicted == truth
    mentions = np.bincount(np.concatenate([predicted, truth]), minlength=count)
    scale = 1 / np.maximum(mentions, 1)
    f1 = 2 * np.bincount(truth[right], minlength=count) * scale
    moved = (2 * right - f1[truth]) * scale[truth] - (f1 * scale)[predicted]
    present = np.count_nonzero(mentions)
    return Linear(float(f1.sum() / present), moved * len(truth) / present)
