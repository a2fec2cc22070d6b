"""Reads a Kaldi data folder: `wav.scp`, `text` and, if it is there, `segments`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

import soundfile

from seqcal.data.media import MediumName
from seqcal.data.publishers.annotations import Line, Lines
from seqcal.data.source import Part, Sample, Source, shares
from seqcal.data.speech.audio import LONGEST_SECONDS, Audio, encode
from seqcal.errors import InputError

UTTERANCES_PER_PART = 1000
SEGMENT = re.compile(r"(?P<recording>\S+)\s+(?P<start>\d+\.?\d*)\s+(?P<end>\d+\.?\d*|-1)")
COMMAND_OR_OFFSET = re.compile(r".*(\||\.ark:\d+)")


class Excerpt(NamedTuple):
    file: Path
    start: float = 0.0
    end: float | None = None
    """In seconds. None is the end of the file."""


class Utterance(NamedTuple):
    id: str
    text: str | None
    excerpt: Excerpt | None


class KaldiFolder(Source):
    medium: ClassVar[MediumName] = "audio"

    path: Path
    name: str | None = None
    """The dataset's name in the results. By default, the folder's."""

    def files(self, data_root: Path) -> list[Path]:
        files = [data_root / self.path / name for name in ("wav.scp", "text", "segments")]
        for file in files[:2]:
            if not file.is_file():
                raise InputError(f"{file}: no such file; are data_root and path right?")
        return [file for file in files if file.is_file()]

    def dataset_names(self, data_root: Path) -> list[str]:
        return [self.name or (data_root / self.path).name]

    def parts(self, data_root: Path) -> Iterator[Part]:
        recordings, text, *segments = map(lines_by_id, self.files(data_root))
        bases = [data_root / self.path, data_root]
        excerpts = {id_: Excerpt(_file(line, bases)) for id_, line in recordings.items()}
        if segments:
            excerpts = {id_: _segment(line, excerpts) for id_, line in segments[0].items()}
        utterances = [
            Utterance(id_, text[id_].text if id_ in text else None, excerpts.get(id_))
            for id_ in sorted(text.keys() | excerpts.keys())
        ]
        (dataset,) = self.dataset_names(data_root)
        for share in shares(utterances, UTTERANCES_PER_PART):
            yield partial(_read, dataset, share)


def lines_by_id(path: Path) -> dict[str, Line]:
    """The rest of each line, by its first word."""
    lines: dict[str, Line] = {}
    for text, place in Lines(path):
        id_, *rest = text.split(maxsplit=1)
        if id_ in lines:
            raise InputError(f"{place}: '{id_}' is listed twice")
        lines[id_] = Line("".join(rest), place)
    return lines


def _file(line: Line, bases: list[Path]) -> Path:
    if not line.text or COMMAND_OR_OFFSET.fullmatch(line.text):
        raise line.fault("the path of an audio file (commands are never run)")
    places = [base / line.text for base in bases]
    return next((place for place in places if place.is_file()), places[0])


def _segment(line: Line, recordings: dict[str, Excerpt]) -> Excerpt:
    if not (match := SEGMENT.fullmatch(line.text)):
        raise line.fault("a recording's id, a start and an end in seconds")
    if match["recording"] not in recordings:
        raise InputError(f"{line.place}: wav.scp has no recording '{match['recording']}'")
    start, end = float(match["start"]), None if match["end"] == "-1" else float(match["end"])
    if end is not None and end <= start:
        raise line.fault("an end after the start")
    return Excerpt(recordings[match["recording"]].file, start, end)


def _read(dataset: str, utterances: Sequence[Utterance]) -> Iterator[Sample]:
    for id_, text, excerpt in utterances:
        sample = Sample(f"{dataset}/{id_}", dataset, text or "", b"")
        if text is None:
            yield sample._replace(left_out="no transcript")
        elif excerpt is None or not excerpt.file.is_file():
            yield sample
        else:
            try:
                yield sample._replace(data=_cut(excerpt))
            except soundfile.SoundFileError:
                yield sample._replace(left_out="undecodable audio")


def _cut(excerpt: Excerpt) -> bytes:
    if excerpt == Excerpt(excerpt.file):
        return excerpt.file.read_bytes()
    rate = soundfile.info(excerpt.file).samplerate
    # Just past the limit is enough for it to be counted as too long.
    end = min(excerpt.end or float("inf"), excerpt.start + LONGEST_SECONDS + 1)
    span = {"start": round(excerpt.start * rate), "stop": round(end * rate)}
    channels, _ = soundfile.read(excerpt.file, dtype="float32", always_2d=True, **span)
    return encode(Audio(channels.mean(1), rate))
