import json
from base64 import b64encode
from pathlib import Path

import cv2

from seqcal.data.images import decode, encode
from seqcal.data.store import Store
from seqcal.stages.command import run
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.tables import COLUMNS

LARGEST = (240, 48)
JPEG_QUALITY = 80


def illustrate(data: Path, mistakes: Path, out: Path, names: dict[str, str]) -> None:
    """Make a thumbnail of each of a model's confident mistakes."""
    store, wanted = Store(data), {json.loads(row["item"]) for row in read_rows(mistakes)}
    places = [place for place, id_ in enumerate(store.index["id"].to_pylist()) if id_ in wanted]
    rows = (
        {**names, "item": json.dumps(sample.id), "jpeg": _thumbnail(sample.data)}
        for sample in store.samples(places)
    )
    write_rows(out, rows, COLUMNS["gallery"])


def _thumbnail(data: bytes) -> str:
    pixels = decode(data)
    sizes = pixels.shape[1::-1]
    scale = min(1, *(most / size for most, size in zip(LARGEST, sizes, strict=True)))
    shrunk = [max(round(scale * size), 1) for size in sizes]
    small = cv2.resize(pixels, shrunk, interpolation=cv2.INTER_AREA)
    return b64encode(encode(small.astype(pixels.dtype), JPEG_QUALITY)).decode()


if __name__ == "__main__":
    run(illustrate)
