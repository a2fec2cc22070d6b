from pathlib import Path

from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.check import check_rows
from seqcal.study.rows import Row, write_rows
from seqcal.study.tables import COLUMNS


def measure_check(
    predictions: Path, out: Path, names: dict[str, str], methods: list[str], conditions: list[str]
) -> None:
    """Tabulate a model's results on the check split. A method that diverged has no folder."""
    rows: list[Row] = []
    for method in methods:
        if (folder := predictions / method).is_dir():
            read = {name: read_predictions(folder / f"{name}.parquet") for name in conditions}
            rows += [{**names, "method": method, **row} for row in check_rows(read)]
    write_rows(out, rows, COLUMNS["check"])


if __name__ == "__main__":
    run(measure_check)
