"""Confidence scores from dropout and from ensembles, beside the plain confidence."""

from collections.abc import Iterator

from seqcal.metrics import paired_difference, summarize
from seqcal.metrics.intervals import shared_level
from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.estimates import estimate_rows
from seqcal.study.rows import Row

RANKING = ("auroc", "aurc")
PROBABILITIES = ("confidence", "mean_probability")


def uncertainty_rows(predictions: Predictions, members: dict[str, int], sets: int) -> Iterator[Row]:
    """The predictions' further confidences are named `SOURCE_SCORE`.

    The intervals of a metric's changes hold at once for the scores of so many `sets` (Bonferroni).
    """
    correct = predictions.correct
    plain = predictions.confidence[UNCALIBRATED], correct
    for name, confidence in predictions.confidence.items():
        source, _, score = name.partition("_")
        place = {"source": source, "members": members.get(source, 1), "n": len(correct)}
        place["score"] = score = score or "confidence"
        # An entropy claims no chance of being right, so it has no calibration error.
        shown = (*RANKING, "ece", "ece_floor") if score in PROBABILITIES else RANKING
        found = {"result": summarize(confidence, correct)}
        if name != UNCALIBRATED:
            level = shared_level(sets * (len(predictions.confidence) - 1))
            found["change"] = paired_difference((confidence, correct), plain, level=level)
        for quantity, estimates in found.items():
            rows = (row for row in estimate_rows(estimates) if row["metric"] in shown)
            yield from ({**place, "quantity": quantity, **row} for row in rows)
