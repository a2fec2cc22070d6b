from pathlib import Path
from typing import Any

from seqcal.marks import survivors
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.rows import Row, write_rows
from seqcal.study.sweep import sweep_rows
from seqcal.study.tables import COLUMNS


def measure_sweeps(
    predictions: tuple[Path, ...],
    out: Path,
    names: dict[str, str],
    grids: dict[str, dict[str, dict[str, Any]]],
) -> None:
    """Tabulate a model's validation results. `grids` has the settings of each of `predictions`."""
    rows: list[Row] = []
    for folder, method in zip(*survivors(predictions, list(grids)), strict=True):
        files = {name: folder / f"{name}.parquet" for name in grids[method]}
        results = {name: read_predictions(file) for name, file in files.items() if file.exists()}
        rows += [{**names, "method": method, **row} for row in sweep_rows(results, grids[method])]
    write_rows(out, rows, COLUMNS["sweeps"])


if __name__ == "__main__":
    run(measure_sweeps)
