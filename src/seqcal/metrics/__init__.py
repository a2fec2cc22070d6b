"""Metrics of confidences against outcomes. No result depends on the order of the rows."""

from seqcal.metrics.calibration import Reliability, ace, ece, mce, reliability
from seqcal.metrics.intervals import Estimate
from seqcal.metrics.paired import paired_difference
from seqcal.metrics.ranking import accuracy, augrc, aurc, auroc, e_aurc
from seqcal.metrics.summary import summarize

__all__ = [
    "Estimate",
    "Reliability",
    "accuracy",
    "ace",
    "augrc",
    "aurc",
    "auroc",
    "e_aurc",
    "ece",
    "mce",
    "paired_difference",
    "reliability",
    "summarize",
]
