"""The test results of one method under one condition."""

from collections.abc import Iterator

import numpy as np

from seqcal.metrics import reliability, summarize
from seqcal.names import POOL
from seqcal.predictions import Predictions
from seqcal.study.error_rates import count_edits, error_rate
from seqcal.study.estimates import estimate_rows
from seqcal.study.rows import Row


def metric_rows(
    predictions: Predictions, per_dataset: bool, symbols_are_words: bool
) -> Iterator[Row]:
    edits = {
        metric: count_edits(predictions.texts, predictions.references, split)
        for metric, split in (("cer", str), ("wer", str if symbols_are_words else str.split))
    }
    subsets = {POOL: np.ones_like(predictions.correct)}
    names = list(dict.fromkeys(predictions.datasets))
    if per_dataset and len(names) > 1:
        subsets |= {name: predictions.datasets == name for name in names}
    for calibrator, confidence in predictions.confidence.items():
        for dataset, rows in subsets.items():
            place = {"calibrator": calibrator, "dataset": dataset, "n": rows.sum()}
            estimates = summarize(confidence[rows], predictions.correct[rows])
            estimates |= {metric: error_rate(counts[rows]) for metric, counts in edits.items()}
            yield from ({**place, **row} for row in estimate_rows(estimates))


def reliability_rows(predictions: Predictions) -> Iterator[Row]:
    for calibrator, confidence in predictions.confidence.items():
        bins = reliability(confidence, predictions.correct)
        for values in zip(*bins, strict=True):
            yield {"calibrator": calibrator, **dict(zip(bins._fields, values, strict=True))}
