"""Readers of other systems' outputs. Each gives `Predictions`, which the metrics take."""

from seqcal.readers.columns import Columns
from seqcal.readers.plain import read_predictions
from seqcal.readers.predictions import Predictions

__all__ = ["Columns", "Predictions", "read_predictions"]
