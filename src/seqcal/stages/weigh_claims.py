from collections import defaultdict
from pathlib import Path
from typing import Any

from seqcal.marks import survivors
from seqcal.predictions import Predictions, read_predictions
from seqcal.stages.command import run
from seqcal.study.claims import Results, claim_rows
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.split import in_check_split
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
    swept = (
        {path.stem: read_predictions(path) for path in validation.glob("*.parquet")}
        if validation
        else {}
    )
    fitted_on = max((int((~in_check_split(each.ids)).sum()) for each in swept.values()), default=0)
    by_alpha = {grid[name]["alpha"]: each for name, each in swept.items() if name in grid}
    if len(by_alpha) < len(swept):  # more than alpha varies
        by_alpha = {}
    rows = claim_rows(Results(tested, fitted, fitted_on, by_alpha, easy_and_hard))
    write_rows(out, ({**names, **row} for row in rows), COLUMNS["claims"])


if __name__ == "__main__":
    run(weigh_claims)
