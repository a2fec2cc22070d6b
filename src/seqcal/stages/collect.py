from pathlib import Path

from seqcal.stages.command import run
from seqcal.study.rows import concatenate


def collect(parts: list[Path], out: Path) -> None:
    """Join one table's parts from every model and method."""
    concatenate(parts, out)


if __name__ == "__main__":
    run(collect)
