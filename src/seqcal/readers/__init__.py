"""Readers of other systems' outputs. Each gives `Predictions`, which the metrics take."""

from seqcal.readers.columns import Columns
from seqcal.readers.predictions import Predictions
from seqcal.readers.read import read_predictions

__all__ = ["Columns", "Predictions", "read_predictions"]
