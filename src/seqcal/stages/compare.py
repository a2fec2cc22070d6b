from pathlib import Path

from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.compare import comparison_rows
from seqcal.study.rows import write_rows

COLUMNS = "benchmark model method against against_calibrator metric value low high level"


def compare(
    predictions: list[Path], out: Path, names: dict[str, str], methods: tuple[str, ...]
) -> None:
    """Compare a model's methods on the clean test data."""
    clean = [read_predictions(folder / "clean.parquet") for folder in predictions]
    rows = comparison_rows(dict(zip(methods, clean, strict=True)))
    write_rows(out, ({**names, **row} for row in rows), COLUMNS)


if __name__ == "__main__":
    run(compare)
