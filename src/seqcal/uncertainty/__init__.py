"""Confidence from Monte Carlo dropout samples or an ensemble's members. See docs/uncertainty.md."""

from seqcal.uncertainty.classes import ClassEnsemble
from seqcal.uncertainty.pooling import Entropies, entropies, log_mean_probability
from seqcal.uncertainty.sequences import CtcEnsemble, DecoderEnsemble

__all__ = [
    "ClassEnsemble",
    "CtcEnsemble",
    "DecoderEnsemble",
    "Entropies",
    "entropies",
    "log_mean_probability",
]
