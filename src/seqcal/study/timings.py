"""What Snakemake measured of a job."""

import csv
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak. It is sampled, so a job that ends at once has 0."""


def read_timing(path: Path) -> Timing:
    (row,) = csv.DictReader(path.read_text().splitlines(), delimiter="\t")
    return Timing(float(row["s"]), float(row["max_rss"]) if row["max_rss"][:1].isdigit() else 0)
