from pathlib import Path
from typing import Any

from seqcal.calibrators.base import FILE_NAME, read_calibrators
from seqcal.calibrators.temperature import Temperature
from seqcal.files import read_json
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.measure import metric_rows, reliability_rows
from seqcal.study.rows import Row, write_rows

NAMES = "benchmark model method"
METRICS = f"{NAMES} setting seed calibrator dataset condition severity metric value low high n"
RELIABILITY = f"{NAMES} calibrator condition severity lower upper count confidence accuracy"
TEMPERATURES = f"{NAMES} temperature at_bound"


def measure(
    predictions: Path,
    choice: Path,
    model: Path,
    metrics: Path,
    reliability: Path,
    temperatures: Path,
    names: dict[str, str],
    seed: int,
    conditions: dict[str, dict[str, Any]],
) -> None:
    """Tabulate one method's test results. `conditions` describes each file of predictions."""
    trained = {"setting": read_json(choice)["setting"], "seed": seed}
    results: list[Row] = []
    bins: list[Row] = []
    for stem, condition in conditions.items():
        read = read_predictions(predictions / f"{stem}.parquet")
        results += [{**names, **trained, **condition, **row} for row in metric_rows(read)]
        bins += [{**names, **condition, **row} for row in reliability_rows(read)]
    write_rows(metrics, results, METRICS)
    write_rows(reliability, bins, RELIABILITY)
    fitted = read_calibrators(model / FILE_NAME)[0].values()
    scaled = [names | each.model_dump() for each in fitted if type(each) is Temperature]
    write_rows(temperatures, scaled[:1], TEMPERATURES)


if __name__ == "__main__":
    run(measure)
