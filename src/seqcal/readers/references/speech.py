"""NIST's transcripts: TRN by utterance, and STM by stretch of time."""

import re
from collections.abc import Iterator
from pathlib import Path

from seqcal.errors import InputError
from seqcal.readers.references.regions import Region
from seqcal.readers.text_files import number, numbered_lines
from seqcal.readers.tokens import parse_choices

COMMENT = ";;"
# An STM's labels, such as <o,f0,male> or <O>, as opposed to a first word such as <unk>.
LABELS = re.compile(r"^<(?!(?i:unk)>)[^\s<>]*>\s*")


def read_trn(path: Path) -> Iterator[Region]:
    for line_number, line in numbered_lines(path, COMMENT):
        place = f"{path}, line {line_number}"
        if not (found := re.fullmatch(r"(.*)\(([^()]+)\)\s*", line)):
            raise InputError(
                f"{place}: a TRN line ends with its id in brackets, as in 'a cat (u1)'"
            )
        yield Region(found[2].strip(), _checked(found[1], place), marked=True)


def read_stm(path: Path) -> Iterator[Region]:
    for line_number, line in numbered_lines(path, COMMENT):
        place, fields = f"{path}, line {line_number}", line.split(maxsplit=5)
        if len(fields) < 5:
            raise InputError(
                f"{place}: an STM line has file, channel, speaker, start, end and text"
            )
        name, channel, speaker = fields[:3]
        start, end = (number(time, place) for time in fields[3:5])
        if end < start:
            raise InputError(f"{place}: it ends at {end}, before its start at {start}")
        text = _checked(LABELS.sub("", "".join(fields[5:])), place)
        yield Region(name, text, channel, (start, end), marked=True, speaker=speaker)


def _checked(text: str, place: str) -> str:
    try:
        parse_choices(text)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    return text.strip()
