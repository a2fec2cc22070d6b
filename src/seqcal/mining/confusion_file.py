"""Counted confusions, on disk. Apart from the mined lists, which need torch."""

from collections.abc import Mapping
from pathlib import Path

from seqcal.files import read_json, write_json


def write_confusions(path: Path, confusions: Mapping[tuple[int, int, int], int]) -> None:
    write_json(path, {"counts": [[*tokens, count] for tokens, count in sorted(confusions.items())]})


def read_confusions(path: Path) -> dict[tuple[int, int, int], int]:
    return {(a, b, c): count for a, b, c, count in read_json(path)["counts"]}
