from collections import defaultdict
from pathlib import Path

from seqcal.marks import survivors
from seqcal.predictions import Predictions, read_predictions
from seqcal.stages.command import run
from seqcal.study.compare import comparison_rows
from seqcal.study.rows import write_rows
from seqcal.study.tables import COLUMNS


def compare(
    predictions: tuple[Path, ...], out: Path, names: dict[str, str], methods: list[str]
) -> None:
    """Compare a model's methods on the clean test data. `methods` names each of `predictions`."""
    runs: defaultdict[str, list[Predictions]] = defaultdict(list)
    for folder, method in zip(*survivors(predictions, methods), strict=True):
        runs[method].append(read_predictions(folder / "clean.parquet"))
    write_rows(out, ({**names, **row} for row in comparison_rows(runs)), COLUMNS["comparisons"])


if __name__ == "__main__":
    run(compare)
