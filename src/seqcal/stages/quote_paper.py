from pathlib import Path

from seqcal.stages.command import run
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.tables import COLUMNS

FIGURES = Path(__file__).parents[1] / "study" / "published.csv"


def quote_paper(out: Path, sources: dict[str, str]) -> None:
    """List the published figures. `sources` gives the paper's benchmark for each of ours."""
    rows = (
        {"benchmark": benchmark, **row}
        for benchmark, source in sources.items()
        for row in read_rows(FIGURES)
        if row["source"] == source
    )
    write_rows(out, rows, COLUMNS["published"])


if __name__ == "__main__":
    run(quote_paper)
