import logging
from pathlib import Path
from typing import Any

from seqcal.files import write_json
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.rows import write_rows
from seqcal.study.sweep import choose, on_edge, split_rows

COLUMNS = "benchmark model method setting chosen on_edge split metric value low high n"


def select(
    predictions: Path,
    choice: Path,
    sweep: Path,
    names: dict[str, str],
    grid: dict[str, dict[str, Any]],
) -> None:
    """Choose among the settings of `grid`, which gives each one's options by its folder's name."""
    by_setting = {name: read_predictions(predictions / f"{name}.parquet") for name in grid}
    best = choose(by_setting)
    edge = on_edge(grid[best], list(grid.values()))
    if len(grid) > 1:
        logging.info("chose %s%s", best, ", on the edge of its grid" if edge else "")
    texts = {name: " ".join(f"{k}={v}" for k, v in grid[name].items()) for name in grid}
    rows = (
        {**names, "setting": texts[name], "chosen": name == best, "on_edge": edge and name == best}
        | dict(row)
        for name in grid
        for row in split_rows(by_setting[name])
    )
    write_rows(sweep, rows, COLUMNS)
    write_json(choice, {"folder": best, "setting": texts[best]})


if __name__ == "__main__":
    run(select)
