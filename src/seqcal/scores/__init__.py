"""Confidence scores from a model's outputs. See docs/scores.md."""

from seqcal.scores.classes import ClassLogits
from seqcal.scores.evidence import Evidence
from seqcal.scores.frames import CtcFrames
from seqcal.scores.generate import from_generate
from seqcal.scores.plain import Scores
from seqcal.scores.steps import DecoderSteps
from seqcal.scores.words import Word

__all__ = [
    "ClassLogits",
    "CtcFrames",
    "DecoderSteps",
    "Evidence",
    "Scores",
    "Word",
    "from_generate",
]
