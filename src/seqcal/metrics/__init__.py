"""Metrics of confidences against outcomes. No result depends on the order of the rows."""

from seqcal.metrics.calibration import Reliability, ace, debiased_ece, ece, mce, reliability
from seqcal.metrics.calibration_intervals import ece_estimate
from seqcal.metrics.canonical import canonical_error
from seqcal.metrics.classes import summarize_classes
from seqcal.metrics.curves import RiskCoverage, WorkingPoint, risk_band, risk_coverage
from seqcal.metrics.intervals import Estimate
from seqcal.metrics.paired import paired_difference
from seqcal.metrics.proper import accuracy, brier, nll
from seqcal.metrics.ranking import augrc, aurc, auroc, e_aurc
from seqcal.metrics.ranking_intervals import ood_auroc, summarize_ranking
from seqcal.metrics.smooth import smooth_ece
from seqcal.metrics.summary import FURTHER_METRICS, summarize, summarize_within_edits

__all__ = [
    "FURTHER_METRICS",
    "Estimate",
    "Reliability",
    "RiskCoverage",
    "WorkingPoint",
    "accuracy",
    "ace",
    "augrc",
    "aurc",
    "auroc",
    "brier",
    "canonical_error",
    "debiased_ece",
    "e_aurc",
    "ece",
    "ece_estimate",
    "mce",
    "nll",
    "ood_auroc",
    "paired_difference",
    "reliability",
    "risk_band",
    "risk_coverage",
    "smooth_ece",
    "summarize",
    "summarize_classes",
    "summarize_ranking",
    "summarize_within_edits",
]
