"""From the bytes of an audio file to a waveform, and back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

from seqcal.errors import InputError, UnusableError

Waveform = NDArray[np.float32]

LONGEST_SECONDS = 60  # attention's memory grows with the square of this


class Audio(NamedTuple):
    waveform: Waveform
    """One channel, from -1 to 1."""
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.waveform) / self.rate


@contextmanager
def _opened(data: bytes) -> Iterator[soundfile.SoundFile]:
    try:
        with soundfile.SoundFile(BytesIO(data)) as file:
            if file.frames > LONGEST_SECONDS * file.samplerate:
                raise UnusableError(f"longer than {LONGEST_SECONDS} seconds")
            yield file
    except soundfile.SoundFileError:
        raise InputError("not audio that can be decoded") from None


def stated_seconds(data: bytes) -> float:
    """From the header alone."""
    with _opened(data) as file:
        return file.frames / file.samplerate


def decode(data: bytes) -> Audio:
    with _opened(data) as file:
        channels = file.read(dtype="float32", always_2d=True)
    if not channels.size or not np.isfinite(channels).all():
        raise InputError("the audio is empty, or holds values that are not numbers")
    return Audio(channels.mean(1), file.samplerate)


def encode(audio: Audio) -> bytes:
    """As 16-bit WAV, turned down where it would clip."""
    file, peak = BytesIO(), np.abs(audio.waveform).max(initial=1.0)
    soundfile.write(file, audio.waveform / peak, audio.rate, "PCM_16", format="WAV")
    return file.getvalue()


def inspect(data: bytes) -> float:
    return decode(data).seconds


def altered(data: bytes, change: Callable[[Waveform], Waveform]) -> bytes:
    waveform, rate = decode(data)
    return encode(Audio(change(waveform), rate))
