"""A speech model's preprocessing: from audio files to log-mel energies, as Kaldi computes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from torchaudio.compliance import kaldi
from torchaudio.transforms import Resample

from seqcal.data.speech.audio import decode

FULL_SCALE = 2**15  # Kaldi works on 16-bit values
SHORTEST_SECONDS = 0.1  # less would leave no frame after subsampling
# About what 16 bits resolve. Unlike Kaldi's dither, a floor tames pure silence without chance.
LEAST_LOG_ENERGY = 0.0


@cache
def _resampler(rate: int, wanted: int) -> Resample:
    # Its kernel grows with the ratio's terms, to gigabytes for a rate such as 44,101.
    return Resample(*Fraction(rate, wanted).limit_denominator(1000).as_integer_ratio())


@dataclass(frozen=True)
class Filterbanks:
    """Windows of 25 ms, every 10 ms."""

    rate: int
    bins: int

    def __call__(self, files: Sequence[bytes]) -> NDArray[np.float32]:
        """[samples, frames, bins], with NaN after the end of each."""
        energies = [self._energies(data) for data in files]
        return pad_sequence(energies, batch_first=True, padding_value=torch.nan).numpy()

    def _energies(self, data: bytes) -> Tensor:
        audio = decode(data)
        waveform = _resampler(audio.rate, self.rate)(torch.from_numpy(audio.waveform))
        missing = max(round(SHORTEST_SECONDS * self.rate) - len(waveform), 0)
        waveform = functional.pad(waveform * FULL_SCALE, (0, missing))
        energies = kaldi.fbank(waveform[None], num_mel_bins=self.bins, sample_frequency=self.rate)
        return energies.clamp(min=LEAST_LOG_ENERGY)
