"""How much each ranked sample moves each ranking metric: a jackknife in closed form."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from seqcal.metrics.intervals import Linear
from seqcal.metrics.ranking import Errors
from seqcal.metrics.samples import Floats


def ranking_statistics(errors: Errors) -> Iterator[tuple[str, Linear]]:
    """Each overwrites the last, since it is as large as the data. Graded losses have no AUROC."""
    influence = _on_aurc(errors)
    yield "aurc", Linear(errors.aurc, influence)
    influence[errors.rows] -= _on_oracle(errors)
    yield "e_aurc", Linear(errors.e_aurc, influence)
    share = errors.loss / errors.total
    influence = _spread_over_ranks(errors, share * errors.outranked, -share / 2, -share)
    yield "augrc", Linear(errors.augrc, influence)
    if not errors.graded:
        yield "auroc", Linear(errors.auroc, _on_auroc(errors, influence))


def _on_aurc(errors: Errors) -> Floats:
    tie, after = errors.weight(errors.start, errors.end), errors.weight_at(errors.end)
    share = errors.loss / (errors.end - errors.start)
    pushed_down = share * (after - errors.weight_at(errors.start))
    return _spread_over_ranks(errors, errors.loss * tie, share * (after - tie), pushed_down)


def _on_oracle(errors: Errors) -> Floats:
    order = np.argsort(errors.loss, kind="stable")
    steps = np.diff(errors.loss[order], prepend=0) * errors.weight_at(errors.last_ranks)
    influence = np.empty(len(order))
    influence[order] = np.cumsum(steps)
    return influence


def _on_auroc(errors: Errors, on_augrc: Floats) -> Floats:
    """From AUGRC = (1 - AUROC) e (1 - e) + e² / 2, for the error rate e."""
    auroc, rate = errors.auroc, len(errors.rows) / errors.total
    if isnan(auroc):
        return np.zeros(errors.total)
    influence = np.negative(on_augrc, out=on_augrc)
    influence[errors.rows] += rate + (1 - auroc) * (1 - 2 * rate)
    influence /= rate * (1 - rate)
    return influence


def _spread_over_ranks(errors: Errors, own: Floats, tied: Floats, above: Floats) -> Floats:
    """Add up what each error gives to itself, to each sample in its tie, and to each above it."""
    steps = np.zeros(errors.total + 1)
    np.add.at(steps, errors.total - errors.end, tied)
    np.add.at(steps, errors.total - errors.start, above - tied)
    influence = np.cumsum(steps, out=steps)[:-1]
    influence[errors.rows] += own
    return influence
