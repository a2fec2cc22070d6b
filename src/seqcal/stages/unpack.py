from dataclasses import replace
from pathlib import Path

from seqcal.data.download import unpack as folders
from seqcal.stages.command import run


def unpack(
    data_root: Path, downloads: tuple[Path, ...], out: Path, archives: list[folders.Archive]
) -> None:
    """Unpack a dataset's archives. Those that are not downloads lie under `data_root`."""
    placed = [a if a.path in downloads else replace(a, path=data_root / a.path) for a in archives]
    folders.unpack(placed, out)


if __name__ == "__main__":
    run(unpack)
