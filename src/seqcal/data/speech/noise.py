"""Noise, as a shift for speech."""

import numpy as np
from numpy.random import RandomState

from seqcal.data.speech.audio import Waveform

SIGNAL_TO_NOISE_DB = {1: 25, 2: 20, 3: 15, 4: 10, 5: 5}


def white_noise(waveform: Waveform, severity: int, random: RandomState) -> Waveform:
    return with_noise(waveform, SIGNAL_TO_NOISE_DB[severity], random)


def with_noise(waveform: Waveform, signal_to_noise_db: float, random: RandomState) -> Waveform:
    level = np.sqrt(np.mean(np.square(waveform))) * 10 ** (-signal_to_noise_db / 20)
    return waveform + random.normal(0, level, len(waveform)).astype(np.float32)
