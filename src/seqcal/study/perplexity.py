"""Whether a model is surer of predictions that a language model finds natural."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from seqcal.names import UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.rows import Row

BINS = 8


def perplexity_rows(predictions: Predictions, perplexities: Mapping[str, float]) -> Iterator[Row]:
    """Bins of about equal counts. Predictions that have no perplexity are left out."""
    perplexity = np.array([perplexities.get(text, np.nan) for text in predictions.texts])
    confidence, correct = predictions.confidence[UNCALIBRATED], predictions.correct
    scored = ~np.isnan(perplexity)
    for subset, rows in {"all": scored, "wrong": scored & ~correct}.items():
        if not rows.any():
            continue
        spearman = _rank_correlation(perplexity[rows], confidence[rows])
        edges = np.quantile(perplexity[rows], np.arange(1, BINS) / BINS)
        number = np.searchsorted(edges, perplexity)
        for members in (rows & (number == each) for each in np.unique(number[rows])):
            yield {
                "subset": subset,
                "perplexity": np.median(perplexity[members]),
                "confidence": confidence[members].mean(),
                "accuracy": correct[members].mean(),
                "n": members.sum(),
                "spearman": spearman,
            }


def _rank_correlation(one: NDArray[np.float64], other: NDArray[np.float64]) -> float | None:
    if not (np.ptp(one) and np.ptp(other)):
        return None
    return float(np.corrcoef(_ranks(one), _ranks(other))[0, 1])


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
