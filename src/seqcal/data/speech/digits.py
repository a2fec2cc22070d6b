"""Connected digits, joined from the Free Spoken Digit Dataset's recordings of single ones."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from string import digits
from typing import ClassVar, Literal
from zlib import crc32

import numpy as np
from pydantic import PositiveInt

from seqcal.data.download.downloadable import Downloadable
from seqcal.data.download.packed import list_media, read_media
from seqcal.data.media import MediumName
from seqcal.data.source import Part, Sample
from seqcal.data.speech.audio import Audio, decode, encode
from seqcal.data.speech.noise import with_noise
from seqcal.errors import InputError

# No speaker, and so no recording, is in two splits.
SPEAKERS = {
    "train": ("jackson", "lucas", "nicolas"),
    "validation": ("theo",),
    "test": ("george", "yweweler"),
}
RATE = 8000
FEWEST_DIGITS, MOST_DIGITS = 2, 4
LONGEST_PAUSE_SECONDS = 0.12
# The recordings are trimmed, and a pause of pure silence would give each boundary away.
ROOM_NOISE_DB = (30, 45)


class SpokenDigits(Downloadable):
    """Each speaker is a dataset of the results."""

    medium: ClassVar[MediumName] = "audio"

    split: Literal["train", "validation", "test"]
    count: PositiveInt
    """Utterances for each speaker."""

    @property
    def standard_name(self) -> str:
        return "FSDD"

    def wanted(self) -> list[str]:
        return ["fsdd/fsdd.zip"]

    def lies_in(self, folder: Path) -> bool:
        return (folder / "recordings" / "0_george_0.wav").is_file()

    def files(self, data_root: Path) -> list[Path]:
        folder = self.folder(data_root) / "recordings"
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder; are data_root and path right?")
        return [folder]

    def origins(self, data_root: Path) -> list[str]:
        return [f"the digits that {speaker} spoke" for speaker in SPEAKERS[self.split]]

    def dataset_names(self, data_root: Path) -> list[str]:
        return [f"{self.dataset}_{speaker}" for speaker in SPEAKERS[self.split]]

    def parts(self, data_root: Path) -> Iterator[Part]:
        folder = self.folder(data_root) / "recordings"
        for speaker in SPEAKERS[self.split]:
            yield partial(self._utterances, folder, speaker)

    def _utterances(self, folder: Path, speaker: str) -> Iterator[Sample]:
        recordings, dataset = _recordings(folder, speaker), f"{self.dataset}_{speaker}"
        random = np.random.RandomState(crc32(speaker.encode()))
        for number in range(1, self.count + 1):
            length = random.randint(FEWEST_DIGITS, MOST_DIGITS + 1)
            chosen = [recordings[at] for at in random.choice(len(recordings), length, False)]
            label = "".join(digit for digit, _ in chosen)
            audio = _joined([recording for _, recording in chosen], random)
            yield Sample(f"{dataset}/{number}", dataset, label, encode(audio))


def _recordings(folder: Path, speaker: str) -> list[tuple[str, Audio]]:
    """The archive has no published checksum, so the files themselves are checked."""
    recordings = []
    for name in filter(re.compile(rf"\d_{speaker}_\d+\.wav").fullmatch, list_media(folder)):
        try:
            audio = decode(read_media(folder, name))
        except InputError as error:
            raise InputError(f"{folder / name}: {error}") from None
        if audio.rate != RATE:
            raise InputError(f"{folder / name}: its sample rate is {audio.rate}, not {RATE}")
        recordings.append((name[0], audio))
    if unspoken := set(digits) - {digit for digit, _ in recordings}:
        raise InputError(f"{folder}: {speaker} has no recording of {min(unspoken)}; get it again")
    return recordings


def _joined(recordings: list[Audio], random: np.random.RandomState) -> Audio:
    pauses = random.randint(round(LONGEST_PAUSE_SECONDS * RATE), size=len(recordings) + 1)
    spaced = [np.pad(each.waveform, (0, n)) for each, n in zip(recordings, pauses, strict=False)]
    waveform = np.pad(np.concatenate(spaced), (pauses[-1], 0))
    return Audio(with_noise(waveform, random.uniform(*ROOM_NOISE_DB), random), RATE)
