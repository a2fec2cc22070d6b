"""The audit page's findings for one run, as rows of tables."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from seqcal.auditing import figures
from seqcal.auditing.decisions import Estimate, Mistake
from seqcal.auditing.subject import Items
from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.rows import Row
from seqcal.study.threshold import Threshold

BINS = 15
FIX_METRICS = ("ece", "ece_floor", "brier", "aurc")
SLICE_METRICS = ("gap", "accuracy", "mean_confidence", "ece", "ece_floor")


def automation_rows(predictions: Predictions, threshold: Threshold) -> Iterator[Row]:
    """The share that a threshold accepts, and the error among those if there are any."""
    certificate, items = threshold.certificate, _items(predictions, threshold.calibrator)
    found = figures.automation("", certificate, items, threshold.accepts(predictions.confidence))
    facts = ("max_error", "level", "threshold", "more_labels")
    place = {"calibrator": threshold.calibrator, "n": len(items.correct)}
    place |= {name: getattr(certificate, name) for name in facts}
    return _rows(place, {"coverage": found.coverage or Estimate(0), "error": found.error})


def risk_rows(predictions: Predictions) -> Iterator[Row]:
    for calibrator in predictions.confidence:
        for coverage, risk in figures.risk_points(_items(predictions, calibrator).samples):
            yield {"calibrator": calibrator, "coverage": coverage, "risk": risk}


def fix_rows(predictions: Predictions, methods: int) -> Iterator[Row]:
    """The intervals of a metric's changes hold at once for so many methods, and all calibrators."""
    items = _items(predictions, UNCALIBRATED)
    for fix in figures.fixes(items, predictions.confidence, "", BINS, models=methods):
        for quantity, estimates in {"result": fix.metrics, "change": fix.changes}.items():
            place = {"calibrator": fix.name, "quantity": quantity, "n": len(items.correct)}
            yield from _rows(place, {name: estimates.get(name) for name in FIX_METRICS})


def slice_rows(predictions: Predictions, methods: int) -> Iterator[Row]:
    """The gaps' intervals hold at once for so many methods, and all calibrators and datasets."""
    members = {name: predictions.datasets == name for name in dict.fromkeys(predictions.datasets)}
    if len(members) == 1:
        return
    count = methods * len(predictions.confidence) * len(members)
    for calibrator in predictions.confidence:
        items = _items(predictions, calibrator)
        parts = ((name, items.take(rows)) for name, rows in members.items())
        for part in figures.slices(parts, count, BINS):
            estimates = part.metrics | {"gap": part.gap}
            place = {"calibrator": calibrator, "dataset": part.name, "n": part.n}
            yield from _rows(place, {name: estimates[name] for name in SLICE_METRICS})


def mistake_rows(predictions: Predictions, calibrator: str) -> Iterator[Row]:
    """Texts are JSON strings: a spreadsheet would run `=1+1`, and make a number of `007`."""
    items = _items(predictions, calibrator)

    def describe(row: int) -> Mistake:
        answers = predictions.texts[row], predictions.references[row]
        return Mistake(predictions.ids[row], float(items.confidence[row]), *answers)

    for mistake in figures.mistakes(items.samples, describe):
        cells = {name: json.dumps(cell, ensure_ascii=False) for name, cell in vars(mistake).items()}
        yield {"calibrator": calibrator, **cells}


def _items(predictions: Predictions, calibrator: str) -> Items:
    return Items(predictions.confidence[calibrator], predictions.correct, None)


def _rows(place: Row, estimates: Mapping[str, Estimate | None]) -> Iterator[Row]:
    return ({**place, "metric": name, **asdict(each)} for name, each in estimates.items() if each)
