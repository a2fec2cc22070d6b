"""Reads AISHELL-1: a folder of recordings for each speaker, and one file of transcripts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import ClassVar, Literal

from seqcal.data.download.downloadable import Downloadable
from seqcal.data.download.packed import list_media, read_media
from seqcal.data.media import MediumName
from seqcal.data.publishers.annotations import required
from seqcal.data.source import Part, Sample, shares
from seqcal.data.speech.kaldi import UTTERANCES_PER_PART, lines_by_id
from seqcal.errors import InputError

TRANSCRIPTS = "transcript/aishell_transcript_v0.8.txt"


class Aishell(Downloadable):
    medium: ClassVar[MediumName] = "audio"

    split: Literal["train", "validation", "test"]

    @property
    def standard_name(self) -> str:
        return f"AISHELL1_{self.split}"

    def wanted(self) -> list[str]:
        return ["aishell/data_aishell.tgz"]

    def lies_in(self, folder: Path) -> bool:
        return (folder / TRANSCRIPTS).is_file() and self._recordings(folder).is_dir()

    def files(self, data_root: Path) -> list[Path]:
        folder = self.folder(data_root)
        if self.split != "test":  # whose size is checked, and which may well be unpacked alone
            _refuse_packed_speakers(folder / "wav")
        return [required(folder / TRANSCRIPTS), *sorted(self._recordings(folder).glob("*/"))]

    def origins(self, data_root: Path) -> list[str]:
        return [str(self._recordings(self.folder(data_root)).resolve())]

    def parts(self, data_root: Path) -> Iterator[Part]:
        folder = self.folder(data_root)
        lines, within = lines_by_id(required(folder / TRANSCRIPTS)), self._recordings(folder)
        if not (names := list_media(within)):
            raise InputError(f"{within}: no recording lies there; unpack the archives in wav/ too")
        for share in shares(names, UTTERANCES_PER_PART):
            some = {PurePosixPath(name).stem: name for name in share}
            texts = {id_: lines[id_].text for id_ in some if id_ in lines}
            yield partial(self._read, within, some, texts)

    def _recordings(self, folder: Path) -> Path:
        return folder / "wav" / ("dev" if self.split == "validation" else self.split)

    def _read(self, within: Path, names: dict[str, str], texts: dict[str, str]) -> Iterator[Sample]:
        for id_, name in names.items():
            sample = Sample(f"{self.dataset}/{id_}", self.dataset, texts.get(id_, ""), b"")
            if id_ in texts:
                yield sample._replace(data=read_media(within, name))
            else:
                yield sample._replace(left_out="no transcript")


def _refuse_packed_speakers(wav: Path) -> None:
    """Nothing else would show that their recordings are lost."""
    unpacked = {speaker.name for speaker in wav.glob("*/*/")}
    for archive in sorted(wav.glob("[!.]*.tar.gz")):
        if archive.name.removesuffix(".tar.gz") not in unpacked:
            raise InputError(f"{archive}: it is not unpacked; unpack every archive where it lies")
