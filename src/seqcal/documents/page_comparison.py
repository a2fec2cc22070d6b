"""Every way to combine pages, side by side, and what calibrating changes for each."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqcal.calibrators.class_likelihood import likeliest_temperature
from seqcal.calibrators.selection import FOLDS
from seqcal.documents.pages import LEAST_TO_FIT, STRATEGIES, Pages
from seqcal.metrics import Estimate, paired_difference, summarize
from seqcal.metrics.groups import group_codes
from seqcal.metrics.intervals import Resampling, ranked_with
from seqcal.metrics.samples import Flags, Integers, Samples
from seqcal.thresholds.units import Units, content_keys

Metrics = dict[str, Estimate]


class Calibrated(NamedTuple):
    """With each document's temperatures fitted on other documents."""

    before: Metrics
    """The pages are calibrated, and then combined."""
    after: Metrics
    """The pages are combined, and the result is calibrated. No answer changes."""
    both: Metrics
    change: Metrics
    """`before` minus no calibration, on the same documents."""
    changed_answers: int


@dataclass(frozen=True)
class PageComparison:
    n: int
    strategies: dict[str, Metrics]
    upper_bounds: Metrics
    """The accuracies of the best cases, which use the labels."""
    calibrated: dict[str, Calibrated]
    """Empty where the documents or groups are too few to hold some out."""
    temperatures: list[float]
    """Fitted on all of these documents, and so only for others."""

    def as_json(self) -> dict[str, Any]:
        return _as_json(vars(self))


def compare_pages(
    pages: Pages, labels: ArrayLike, *, groups: ArrayLike | None = None, bins: int = 15
) -> PageComparison:
    """`groups` names documents that may err together. They share a fold, and widen intervals."""
    classes = pages.checked(labels)
    codes = None if groups is None else group_codes(groups, len(pages))
    combined = {name: pages.combined(name) for name in STRATEGIES}
    raw = {
        name: Samples(each.score(), each.predicted == classes) for name, each in combined.items()
    }
    keys = content_keys(classes, *(column for each in raw.values() for column in each))
    units = Units.shuffled(keys, codes)
    folds = _folds(units)
    fitted = [(rest, held, pages[rest].fit_temperatures(classes[rest])) for rest, held in folds]

    def measured(samples: Samples) -> Metrics:
        return summarize(*samples, groups=codes, bins=bins)

    def calibrated(name: str) -> Calibrated:
        before, after, both = np.empty((3, len(pages)))
        answers = np.empty(len(pages), np.int64)
        for rest, held, temperatures in fitted:
            tempered = pages.combined(name, temperatures)
            before[held], answers[held] = tempered[held].score(), tempered[held].predicted
            for confidence, documents in ((after, combined[name]), (both, tempered)):
                temperature, _ = likeliest_temperature(documents[rest], classes[rest])
                confidence[held] = np.exp(documents[held].log_confidence(temperature))
        right = answers == classes
        return Calibrated(
            measured(Samples(before, right)),
            measured(Samples(after, raw[name].correct)),
            measured(Samples(both, right)),
            paired_difference((before, right), raw[name], groups=codes, bins=bins),
            int(np.count_nonzero(answers != combined[name].predicted)),
        )

    def share(right: Flags) -> Estimate:
        samples, plan = ranked_with(Samples(np.zeros(len(right)), right), codes, Resampling())
        return plan.share(samples.correct)

    return PageComparison(
        len(pages),
        {name: measured(samples) for name, samples in raw.items()},
        {name: share(right) for name, right in pages.best_cases(classes).items()},
        {name: calibrated(name) for name in STRATEGIES if folds},
        pages[units.rows].fit_temperatures(classes[units.rows]) if folds else [],
    )


def _folds(units: Units) -> list[tuple[Integers, Integers]]:
    """The documents to fit on and those to score. None, unless each fold has enough to fit on."""
    numbers = np.repeat(np.arange(len(units.sizes)) % FOLDS, units.sizes)
    folds = [(units.rows[numbers != n], units.rows[numbers == n]) for n in np.unique(numbers)]
    return folds if all(len(rest) >= LEAST_TO_FIT for rest, _ in folds) else []


def _as_json(value: Any) -> Any:
    if isinstance(value, Estimate):
        return value.as_json()
    parts = value._asdict() if isinstance(value, Calibrated) else value
    return {k: _as_json(v) for k, v in parts.items()} if isinstance(parts, dict) else parts
