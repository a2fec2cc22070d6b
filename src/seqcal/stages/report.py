from pathlib import Path

from seqcal.report.page import write_report
from seqcal.stages.command import run


def report(tables: tuple[Path, ...], out: Path) -> None:
    """Draw the page, with copies of its tables beside it."""
    write_report(tables[0].parent, out)


if __name__ == "__main__":
    run(report)
