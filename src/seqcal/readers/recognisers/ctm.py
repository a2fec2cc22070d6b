"""NIST's CTM: a line for each word, with its recording, channel, time and confidence."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from seqcal.errors import InputError
from seqcal.readers.recognisers.documents import Document, Piece, Recogniser, Source
from seqcal.readers.references.speech import COMMENT
from seqcal.readers.table import Cells
from seqcal.readers.text_files import number, numbered_lines
from seqcal.readers.values import as_confidences, scale_doubts

# Some writers add a word's type and speaker.
MOST_FIELDS = 8


def read(source: Source) -> Iterator[Document]:
    rows = {at: line.split() for at, line in numbered_lines(source.path, COMMENT)}
    for at, fields in rows.items():
        if not 5 <= len(fields) <= MOST_FIELDS:
            raise InputError(
                f"{source.path}, line {at}: a CTM line has file, channel, start, duration, word "
                f"and confidence, and this has {len(fields)} fields"
            )
    written = pa.array(["".join(fields[5:6]) for fields in rows.values()], pa.string())
    cells = Cells(source.path, "confidence", written, np.array(list(rows)), "line")
    confidences = as_confidences(cells, source.scale)
    source.warnings.update(scale_doubts(confidences, source.scale))

    channels = defaultdict(list)
    for (at, fields), confidence in zip(rows.items(), confidences.tolist(), strict=True):
        start, duration = (number(time, f"{source.path}, line {at}") for time in fields[2:4])
        channels[fields[0], fields[1]].append(
            Piece(fields[4], confidence, (start, start + duration))
        )
    for (name, channel), words in channels.items():
        words.sort(key=lambda word: word.extent or ())
        yield Document(name, [Piece.of(words)], channel)


CTM = Recogniser(read, (".ctm",), "recording", line=None, takes_scale=True)
