"""Connected digits, joined from the Free Spoken Digit Dataset's recordings of single ones."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal
from zlib import crc32

import numpy as np
from pydantic import PositiveInt

from seqcal.data.media import MediumName
from seqcal.data.source import Part, Sample, Source
from seqcal.data.speech.audio import Audio, decode, encode
from seqcal.data.speech.noise import with_noise

# No speaker, and so no recording, is in two splits.
SPEAKERS = {
    "train": ("jackson", "lucas", "nicolas"),
    "validation": ("theo",),
    "test": ("george", "yweweler"),
}
TAKES = 50
FEWEST_DIGITS, MOST_DIGITS = 2, 4
LONGEST_PAUSE_SECONDS = 0.12
# The recordings are trimmed, and a pause of pure silence would give each boundary away.
ROOM_NOISE_DB = (30, 45)


class SpokenDigits(Source):
    medium: ClassVar[MediumName] = "audio"

    path: Path
    split: Literal["train", "validation", "test"]
    count: PositiveInt
    """Utterances for each speaker."""

    def files(self, data_root: Path) -> list[Path]:
        return [data_root / self.path]

    def origins(self, data_root: Path) -> list[str]:
        return [f"the digits that {speaker} spoke" for speaker in SPEAKERS[self.split]]

    def dataset_names(self, data_root: Path) -> list[str]:
        return list(SPEAKERS[self.split])

    def parts(self, data_root: Path) -> Iterator[Part]:
        for speaker in SPEAKERS[self.split]:
            yield partial(self._utterances, data_root / self.path, speaker)

    def _utterances(self, folder: Path, speaker: str) -> Iterator[Sample]:
        recordings = [
            (str(digit), decode((folder / f"{digit}_{speaker}_{take}.wav").read_bytes()))
            for digit in range(10)
            for take in range(TAKES)
        ]
        random = np.random.RandomState(crc32(speaker.encode()))
        for number in range(1, self.count + 1):
            length = random.randint(FEWEST_DIGITS, MOST_DIGITS + 1)
            chosen = [recordings[at] for at in random.choice(len(recordings), length, False)]
            label = "".join(digit for digit, _ in chosen)
            audio = _joined([recording for _, recording in chosen], random)
            yield Sample(f"{speaker}/{number}", speaker, label, encode(audio))


def _joined(recordings: list[Audio], random: np.random.RandomState) -> Audio:
    rate = recordings[0].rate
    pauses = random.randint(round(LONGEST_PAUSE_SECONDS * rate), size=len(recordings) + 1)
    spaced = [np.pad(each.waveform, (0, n)) for each, n in zip(recordings, pauses, strict=False)]
    waveform = np.pad(np.concatenate(spaced), (pauses[-1], 0))
    return Audio(with_noise(waveform, random.uniform(*ROOM_NOISE_DB), random), rate)
