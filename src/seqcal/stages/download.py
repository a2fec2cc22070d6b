from pathlib import Path
from typing import Any

from seqcal.data.download.fetch import fetch
from seqcal.stages.command import run


def download(out: Path, name: str, downloads: dict[str, dict[str, Any]]) -> None:
    """Fetch one of the run's downloads from the first address that gives the right bytes."""
    fetch(out=out, **downloads[name])


if __name__ == "__main__":
    run(download)
