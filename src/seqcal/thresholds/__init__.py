"""Thresholds above which results can skip review, with a proved bound on their error."""

from seqcal.thresholds.certificate import Certificate, certified_threshold

__all__ = ["Certificate", "certified_threshold"]
