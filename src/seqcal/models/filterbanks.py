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

WINDOW_SECONDS, SHIFT_SECONDS = 0.025, 0.01
PREEMPHASIS = 0.97
LOWEST_HERTZ = 20
FULL_SCALE = 2**15  # Kaldi works on 16-bit values
SHORTEST_SECONDS = 0.1  # less would leave no frame after subsampling
# About what 16 bits resolve. Unlike Kaldi's dither, a floor tames pure silence without chance.
LEAST_LOG_ENERGY = 0.0


@cache
def _resampler(rate: int, wanted: int) -> Resample:
    # Its kernel grows with the ratio's terms, to gigabytes for a rate such as 44,101.
    return Resample(*Fraction(rate, wanted).limit_denominator(1000).as_integer_ratio())


@cache
def _window_and_banks(rate: int, bins: int) -> tuple[Tensor, Tensor]:
    """Povey's window, and [2 * frequencies, bins] weights, for real and imaginary parts in turn."""
    size = int(rate * WINDOW_SECONDS)
    padded = 1 << (size - 1).bit_length()
    banks, _ = kaldi.get_mel_banks(bins, padded, rate, LOWEST_HERTZ, 0, 100, -500, 1)  # no warp
    window = torch.hann_window(size, periodic=False) ** 0.85
    return window, functional.pad(banks, (0, 1)).T.repeat_interleave(2, 0)


@dataclass(frozen=True)
class Filterbanks:
    """What `kaldi.fbank` gives by default, without making its window and banks for every file."""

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
        window, banks = _window_and_banks(self.rate, self.bins)
        frames = waveform.unfold(0, len(window), int(self.rate * SHIFT_SECONDS))
        frames = frames - frames.mean(1, keepdim=True)
        # The window starts at 0, so nothing depends on what precedes a frame's first value.
        frames = frames.sub(frames.roll(1, 1), alpha=PREEMPHASIS).mul_(window)
        spectrum = torch.view_as_real(torch.fft.rfft(frames, len(banks) - 2))
        return (spectrum.square_().flatten(1) @ banks).log_().clamp_(min=LEAST_LOG_ENERGY)
