from collections import defaultdict
from pathlib import Path
from typing import Any

from seqcal.marks import survivors
from seqcal.predictions import Predictions, read_predictions
from seqcal.stages.command import run
from seqcal.study.claims import Results, claim_rows
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.tables import COLUMNS


def weigh_claims(
    predictions: tuple[Path, ...],
    temperatures: tuple[Path, ...],
    out: Path,
    names: dict[str, str],
    methods: list[str],
    conditions: list[str],
    grid: dict[str, dict[str, Any]],
    easy_and_hard: tuple[str, str] | None,
    validation: Path | None = None,
) -> None:
    """Test the paper's claims on one model. `methods` names each of `predictions`.

    `temperatures`, `validation` and `grid` are PSSR's.
    """
    tested = {condition: defaultdict[str, list[Predictions]](list) for condition in conditions}
    for folder, method in zip(*survivors(predictions, methods), strict=True):
        for condition, runs in tested.items():
            runs[method].append(read_predictions(folder / f"{condition}.parquet"))
    fitted = [float(row["temperature"]) for path in temperatures for row in read_rows(path)]
    files = {options["alpha"]: f"{setting}.parquet" for setting, options in grid.items()}
    by_alpha = {}
    if validation and len(files) == len(grid):  # or else more than alpha varies
        found = {alpha: validation / name for alpha, name in files.items()}
        by_alpha = {alpha: read_predictions(path) for alpha, path in found.items() if path.exists()}
    rows = claim_rows(Results(tested, fitted, by_alpha, easy_and_hard))
    write_rows(out, ({**names, **row} for row in rows), COLUMNS["claims"])


if __name__ == "__main__":
    run(weigh_claims)
