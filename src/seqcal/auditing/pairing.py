"""Compares two models item by item, where they can be shown to have answered the same items."""

from typing import NamedTuple

import numpy as np

from seqcal.auditing.decisions import Estimate
from seqcal.auditing.figures import shown
from seqcal.auditing.subject import Subject
from seqcal.metrics import paired_difference
from seqcal.metrics.samples import Integers
from seqcal.readers.predictions import Predictions


class Comparison(NamedTuple):
    """`basis` says how the items were paired or, where there are no `changes`, why they weren't."""

    name: str
    basis: str
    changes: dict[str, Estimate]


def compare(name: str, subject: Subject, baseline: Subject, bins: int, level: float) -> Comparison:
    basis, rows = _partners(subject.predictions, baseline.predictions)
    if rows is None:
        return Comparison(name, basis, {})
    ours, theirs = subject.items.take(rows), baseline.items
    groups = ours.groups if theirs.groups is None else theirs.groups
    changes = paired_difference(ours.samples, theirs.samples, groups=groups, bins=bins, level=level)
    return Comparison(name, basis, shown(changes))


def _partners(ours: Predictions, theirs: Predictions) -> tuple[str, Integers | None]:
    """Our row for each of theirs. An equal number of items proves nothing."""
    if len(ours) != len(theirs):
        return "they have different numbers of items", None
    basis, rows = None, np.arange(len(ours))
    if ours.ids is not None and theirs.ids is not None:
        basis = "id"
        if not np.array_equal(ours.ids, theirs.ids):
            rows[np.argsort(theirs.ids)] = order = np.argsort(ours.ids)
            if not np.array_equal(ours.ids[rows], theirs.ids):
                return "their ids differ", None
            if (ours.ids[order[1:]] == ours.ids[order[:-1]]).any():
                return "some ids are repeated", None
    for truth in ("references", "labels"):
        one, other = getattr(ours, truth), getattr(theirs, truth)
        if one is not None and other is not None:
            if not np.array_equal(one[rows], other):
                return f"their {truth} differ{'' if basis else ', or are in another order'}", None
            basis = basis or f"order, as the {truth} agree"
    if basis is None:
        return "nothing shows that the items are the same. Give each table an id column", None
    return basis, rows
