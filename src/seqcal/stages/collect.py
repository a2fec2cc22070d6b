from pathlib import Path

from seqcal.stages.command import run
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.tables import COLUMNS


def collect(parts: tuple[Path, ...], out: Path) -> None:
    """Join one table's parts, of which there may be none."""
    write_rows(out, (row for part in parts for row in read_rows(part)), COLUMNS[out.stem])


if __name__ == "__main__":
    run(collect)
