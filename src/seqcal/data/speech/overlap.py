"""Finds recordings that reappear in a test set, even in another lossless format."""

from collections.abc import Iterable
from hashlib import sha256

from seqcal.data.source import Sample
from seqcal.data.speech.audio import decode


class Overlap:
    """A prompt that another speaker reads is no leak, so only the sound counts."""

    def __init__(self, test: Iterable[Sample]) -> None:
        self._sounds = set(map(_sound, test))

    def __contains__(self, sample: object) -> bool:
        return isinstance(sample, Sample) and _sound(sample) in self._sounds


def _sound(sample: Sample) -> bytes:
    return sha256(decode(sample.data).waveform.tobytes()).digest()
