from pathlib import Path
from typing import Any

from seqcal.calibrators.bundle import FILE_NAME, read_calibrators
from seqcal.calibrators.temperature import Temperature
from seqcal.files import read_json
from seqcal.marks import diverged
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.measure import metric_rows, reliability_rows
from seqcal.study.rows import Row, write_rows
from seqcal.study.tables import COLUMNS


def measure(
    predictions: Path,
    choice: Path,
    model: Path,
    metrics: Path,
    names: dict[str, str],
    seed: int,
    conditions: dict[str, dict[str, Any]],
    symbols_are_words: bool,
    reliability: Path | None = None,
    temperatures: Path | None = None,
    per_dataset: bool = True,
) -> None:
    """Tabulate one run's test results. `conditions` describes each file of predictions."""
    if diverged(predictions):
        for path in filter(None, [metrics, reliability, temperatures]):
            write_rows(path, [], "")
        return
    trained = {**names, "setting": read_json(choice)["setting"], "seed": seed}
    results: list[Row] = []
    bins: list[Row] = []
    for stem, condition in conditions.items():
        read = read_predictions(predictions / f"{stem}.parquet")
        measured = metric_rows(read, per_dataset, symbols_are_words)
        results += [{**trained, **condition, **row} for row in measured]
        bins += [{**names, **condition, **row} for row in reliability_rows(read)]
    write_rows(metrics, results, COLUMNS["metrics"])
    if reliability:
        write_rows(reliability, bins, COLUMNS["reliability"])
    if temperatures:
        fitted = read_calibrators(model / FILE_NAME)[0].values()
        scaled = [each.model_dump() for each in fitted if type(each) is Temperature][:1]
        rows = [{**names, "seed": seed, **each} for each in scaled]
        write_rows(temperatures, rows, COLUMNS["temperatures"])


if __name__ == "__main__":
    run(measure, "metrics")
