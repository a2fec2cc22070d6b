"""`evaluate`: every metric that applies to a model's outputs, with intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqcal.auditing.subject import Items, Outputs, Slicing, Subject, as_predictions
from seqcal.errors import InputError
from seqcal.metrics import (
    FURTHER_METRICS,
    Estimate,
    canonical_error,
    ece_estimate,
    ood_auroc,
    summarize,
    summarize_classes,
    summarize_within_edits,
)
from seqcal.readers.predictions import Predictions
from seqcal.scores import ClassLogits

# A gap this small changes few decisions, and a floor this high hides any that would.
SMALL_GAP = 0.01
BLIND_FLOOR = 0.05


@dataclass(frozen=True)
class Evaluation:
    n: int
    metrics: dict[str, Estimate]
    slices: dict[str, dict[str, "Evaluation"]] = field(default_factory=dict)
    within_edits: dict[int, "Evaluation"] = field(default_factory=dict)
    """By the number of edits that a right answer may be from its reference."""

    @property
    def verdict(self) -> str:
        ece, floor, accuracy, confidence = (
            self.metrics[name].value for name in ("ece", "ece_floor", "accuracy", "mean_confidence")
        )
        if ece <= floor:
            if floor > BLIND_FLOOR:
                return "There are too few items to tell whether confidence can be trusted."
            return "Confidence matches accuracy, as far as these items can tell."
        size = f"it is off by {100 * ece:.2f} points on average"
        if ece < SMALL_GAP:
            return f"Confidence is close to accuracy: {size}."
        fault = "too high" if confidence > accuracy else "too low"
        if abs(confidence - accuracy) < ece / 2:
            fault = "too high at some levels and too low at others"
        return f"Confidence is {fault}: {size}."

    def as_json(self) -> dict[str, Any]:
        metrics = {name: estimate.as_json() for name, estimate in self.metrics.items()}
        content: dict[str, Any] = {"n": self.n, "metrics": metrics}
        if self.slices:
            content["slices"] = {
                column: {name: part.as_json() for name, part in parts.items()}
                for column, parts in self.slices.items()
            }
        if self.within_edits:
            content["within_edits"] = {str(n): e.as_json() for n, e in self.within_edits.items()}
        return content


def evaluate(
    outputs: Outputs,
    correct: ArrayLike | None = None,
    *,
    labels: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    slices: Slicing = (),
    bins: int = 15,
    custom_ece: Mapping[str, Any] | None = None,
    top: int | None = None,
    canonical: bool = False,
    within_edits: Sequence[int] = (),
    ood: Outputs | None = None,
) -> Evaluation:
    """`outputs` are predictions, evidence or confidences. Class logits take `labels` instead.

    slices        names of the predictions' categories, or else each item's kind by name
    custom_ece    settings of `metrics.ece` for one more ECE, such as {"p": 2}
    top           the r of class logits' top-r errors, by default 2
    canonical     add the canonical calibration error of class logits with few classes
    within_edits  also measure with answers right up to each of these edit distances
    ood           outputs on out-of-distribution items, which should get lower confidence
    """
    subject = Subject.of(outputs, correct, labels, groups, slices)
    predictions, items = subject.predictions, subject.items
    if within_edits and predictions.distances is None:
        raise InputError("an edit distance needs texts and references, and these items lack them")

    asked = {}
    if custom_ece:
        settings = {"bins": bins, **custom_ece}
        asked["custom_ece"] = ece_estimate(*items.samples, groups=items.groups, **settings)
    if canonical:
        asked["canonical_error"] = _canonical_error(predictions, items)
    if ood is not None:
        asked["ood_auroc"] = _ood_auroc(items, as_predictions(ood))

    def part(some: Items) -> Evaluation:
        found = summarize(*some.samples, groups=some.groups, bins=bins)
        return Evaluation(len(some.correct), found | _anls_metrics(some))

    def lenient(most: int) -> Evaluation:
        distances: Any = predictions.distances
        found = summarize_within_edits(
            items.confidence, distances, most, groups=items.groups, bins=bins
        )
        return Evaluation(len(predictions), found)

    return Evaluation(
        len(predictions),
        all_metrics(subject, bins, top) | asked,
        {column: {n: part(s) for n, s in subject.slices(column)} for column in subject.slicing},
        {most: lenient(most) for most in sorted(within_edits)},
    )


def all_metrics(subject: Subject, bins: int, top: int | None = None) -> dict[str, Estimate]:
    items, evidence, labels = (
        subject.items,
        subject.predictions.evidence,
        subject.predictions.labels,
    )
    metrics = summarize(*items.samples, groups=items.groups, bins=bins, also=FURTHER_METRICS)
    if isinstance(evidence, ClassLogits) and labels is not None:
        return metrics | summarize_classes(
            evidence.probabilities(),
            labels,
            groups=items.groups,
            top=2 if top is None else top,
            bins=bins,
        )
    if top is not None:
        raise InputError("the top-r errors need class logits, with their default score")
    return metrics | _anls_metrics(items)


def _anls_metrics(items: Items) -> dict[str, Estimate]:
    if items.anls is None:
        return {}
    from seqcal.documents.graded import summarize_anls

    return summarize_anls(items.confidence, items.anls, items.groups)


def _canonical_error(predictions: Predictions, items: Items) -> Estimate:
    evidence, labels = predictions.evidence, predictions.labels
    if not isinstance(evidence, ClassLogits) or labels is None:
        raise InputError("the canonical error needs class logits, with their default score")
    return canonical_error(evidence.probabilities(), labels, groups=items.groups)


def _ood_auroc(inside: Items, outside: Predictions) -> Estimate:
    ours, theirs = inside.groups, outside.groups()
    if ours is None and theirs is None:
        return ood_auroc(inside.confidence, outside.confidence)
    # Numbered apart. On a side without groups, each item is its own.
    ours = np.arange(len(inside.confidence)) if ours is None else ours
    apart = (np.arange(len(outside)) if theirs is None else theirs) + ours.max() + 1
    return ood_auroc(inside.confidence, outside.confidence, groups=(ours, apart))
