"""Estimates as rows of a table."""

from collections.abc import Iterator, Mapping
from math import isnan

from seqcal.metrics import Estimate
from seqcal.study.rows import Row


def estimate_rows(estimates: Mapping[str, Estimate]) -> Iterator[Row]:
    """A metric that is undefined, as AUROC is without a mistake, gets no row."""
    for metric, estimate in estimates.items():
        if not isnan(estimate.value):
            yield {"metric": metric, **estimate._asdict()}
