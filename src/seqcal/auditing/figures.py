"""From arrays to the figures of `decisions.py`."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from math import isnan

import numpy as np

from seqcal import metrics
from seqcal.auditing.decisions import Automation, Estimate, Fix, Mistake, Slice
from seqcal.auditing.subject import Items
from seqcal.metrics.intervals import Linear, Resampling, ranked_with, shared_level
from seqcal.metrics.samples import Flags, Floats, Samples
from seqcal.names import UNCALIBRATED
from seqcal.thresholds import Certificate

CURVE_POINTS = 200
MOST_MISTAKES = 20


def shown(estimates: Mapping[str, metrics.Estimate]) -> dict[str, Estimate]:
    """Those that are defined."""
    return {name: Estimate(*each) for name, each in estimates.items() if not isnan(each.value)}


def reliability_rows(samples: Samples, bins: int) -> list[dict[str, float]]:
    diagram = metrics.reliability(*samples, bins)
    columns = (column.tolist() for column in diagram)
    return [dict(zip(diagram._fields, row, strict=True)) for row in zip(*columns, strict=True)]


def risk_points(samples: Samples) -> list[tuple[float, float]]:
    """A few of the curve's own points, evenly spread over coverage."""
    curve = metrics.risk_coverage(*samples)
    # The first few items' error is all noise, and would set the scale of the chart.
    wanted = np.arange(2, CURVE_POINTS + 1) / CURVE_POINTS
    kept = np.unique(curve.coverage.searchsorted(wanted))
    return list(zip(curve.coverage[kept].tolist(), curve.risk[kept].tolist(), strict=True))


def automation(name: str, certificate: Certificate, items: Items, accepted: Flags) -> Automation:
    """What a threshold does to these items, of which it accepts those flagged."""
    if certificate.threshold is None:
        return Automation(name, certificate.max_error, None, more_labels=certificate.more_labels)
    passed = items.take(accepted)
    error = _share(passed, ~passed.correct) if accepted.any() else None
    coverage = _share(items, accepted)
    return Automation(name, certificate.max_error, certificate.threshold, coverage, error)


def fixes(
    items: Items, held_out: Mapping[str, Floats], chosen: str, bins: int, models: int = 1
) -> list[Fix]:
    """`held_out` has each calibrator's confidences for these items, from a fit to others.

    The changes' intervals hold at once for the fixes of so many `models`.
    """
    level = shared_level(models * (len(held_out) - 1))

    def fix(name: str) -> Fix:
        fixed = held_out[name], items.correct
        scores = metrics.summarize(*fixed, groups=items.groups, bins=bins)
        changes = {}
        if name != UNCALIBRATED:
            changes = metrics.paired_difference(
                fixed, items.samples, groups=items.groups, bins=bins, level=level
            )
        return Fix(name, shown(scores), shown(changes), name == chosen)

    return [fix(name) for name in held_out]


def slices(parts: Iterable[tuple[str, Items]], count: int, bins: int) -> list[Slice]:
    """The `count` parts, from the most overconfident to the most underconfident."""
    found = [
        Slice(
            name,
            len(items.correct),
            shown(metrics.summarize(*items.samples, groups=items.groups, bins=bins)),
            _gap(items, shared_level(count)),
        )
        for name, items in parts
    ]
    return sorted(found, key=lambda each: (-each.gap.value, each.name))


def mistakes(samples: Samples, describe: Callable[[int], Mistake]) -> list[Mistake]:
    """The most confident ones. Their texts settle a tie, so that the order of rows does not."""
    wrong = np.flatnonzero(~samples.correct)
    if len(wrong) > MOST_MISTAKES:
        scores = samples.confidence[wrong]
        wrong = wrong[scores >= np.partition(scores, -MOST_MISTAKES)[-MOST_MISTAKES]]
    return heapq.nsmallest(
        MOST_MISTAKES,
        map(describe, wrong.tolist()),
        key=lambda each: (-each.confidence, each.prediction, each.reference, each.item),
    )


def _share(items: Items, flags: Flags) -> Estimate:
    samples, plan = ranked_with(Samples(items.confidence, flags), items.groups, Resampling())
    return Estimate(*plan.share(samples.correct))


def _gap(items: Items, level: float) -> Estimate:
    samples, plan = ranked_with(items.samples, items.groups, Resampling(level=level))
    # An item's gap is from -1 to 1, and the interval is one for shares.
    shares, step = (samples.confidence - samples.correct + 1) / 2, 0.5 / len(samples.correct)
    return Estimate(
        *(2 * each - 1 for each in plan.around(Linear.mean(shares), down=step, up=step))
    )
