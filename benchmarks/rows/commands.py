"""Commands, as whole processes."""

import subprocess
from pathlib import Path

from benchmarks.growth import SEQCAL
from benchmarks.outputs import write_tables
from benchmarks.row import Row, Run, Under, ours


def evaluate(folder: Path) -> Run:
    command = [str(SEQCAL), "evaluate", "words.csv"]
    return lambda: subprocess.check_output(command, cwd=folder, text=True)


ROWS = [
    Row(
        "evaluate",
        "`seqcal evaluate` on 10,000 rows, whole process",
        lambda folder, _: write_tables(folder, 10_000),
        ours(evaluate),
        Under(1),
    )
]
