from pathlib import Path

from seqcal.marks import survivors
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.mix import mix_rows
from seqcal.study.rows import write_rows
from seqcal.study.tables import COLUMNS


def analyse_mix(
    predictions: tuple[Path, ...],
    out: Path,
    names: dict[str, str],
    methods: list[str],
    easy: str,
    hard: str,
) -> None:
    """Measure each method on mixes of an easy test set and a hard one."""
    rows = (
        {**names, "method": method, **row}
        for folder, method in zip(*survivors(predictions, methods), strict=True)
        for row in mix_rows(read_predictions(folder / "clean.parquet"), easy, hard)
    )
    write_rows(out, rows, COLUMNS["mix"])


if __name__ == "__main__":
    run(analyse_mix)
