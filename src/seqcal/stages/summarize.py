from pathlib import Path

from seqcal.stages.command import run
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.summary import summary_rows
from seqcal.study.tables import COLUMNS


def summarize(metrics: Path, out: Path) -> None:
    """Average each result over its seeds."""
    write_rows(out, summary_rows(read_rows(metrics)), COLUMNS["summary"])


if __name__ == "__main__":
    run(summarize)
