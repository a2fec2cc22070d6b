"""Times the scoring commands at a usual size and at ten times that, and fails if one outgrows it.

Usage: python -m benchmarks.growth [ROWS]    (of the smaller tables; 100000 by default)
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

SEQCAL = Path(sys.executable).with_name("seqcal")
MOST_TIME, MOST_MEMORY = 12, 10  # sorting ten times as much takes about twelve times as long
# With the rows of a table for each item of the command's input.
COMMANDS = {
    "evaluate words.csv": 1,
    "evaluate words.csv --group page --slice field --within-edits 1": 1,
    "evaluate unlabelled.csv --references references.csv": 1,
    "evaluate classes.npz": 10,
    "evaluate talk.ctm --references talk.stm": 10,
    "evaluate scan.tsv --references boxes.csv": 20,
    "evaluate tags.conll --references truth.conll": 10,
    "calibrate words.csv --out words.json": 1,
    "calibrate words.csv --by field --out fields.json": 1,
    "calibrate classes.npz --out classes.json": 10,
    "calibrate ctc.npz --out ctc.json": 100,
    "apply words.json unlabelled.csv --out scored.csv": 1,
    "audit words.csv rival.csv --slice field --out audit.html": 1,
    "pages pages.npz": 10,
}


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.1f} s, {self.peak_mb:,.0f} MB"


def cost(command: str, folder: str) -> Cost:
    arguments, log = [str(SEQCAL), *command.split()], Path(folder, "log")
    with (
        log.open("w") as out,
        subprocess.Popen(arguments, cwd=folder, stdout=out, stderr=out) as run,
    ):
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"seqcal {command}: {log.read_text()}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def costs(rows: int) -> list[Cost]:
    with TemporaryDirectory() as folder:
        # In another process, since a child's peak memory is never reported below its parent's.
        subprocess.run([sys.executable, "-m", "benchmarks.outputs", folder, str(rows)], check=True)
        return [cost(command, folder) for command in COMMANDS]


def main() -> None:
    rows, outgrown = int(sys.argv[1]) if sys.argv[1:] else 100_000, []
    measured = zip(COMMANDS.items(), costs(rows), costs(10 * rows), strict=True)
    print("| `seqcal` | items | CPU time and peak memory | at ten times | growth |")
    print("|---|--:|--:|--:|--:|")
    for (command, share), small, large in measured:
        time, memory = (after / before for before, after in zip(small, large, strict=True))
        work = command.partition(" --out")[0]
        print(f"| `{work}` | {rows // share:,} | {small} | {large} | {time:.1f}x, {memory:.1f}x |")
        if time > MOST_TIME or memory > MOST_MEMORY:
            outgrown.append(work)
    if outgrown:
        sys.exit(f"over {MOST_TIME}x the time or {MOST_MEMORY}x the memory: {'; '.join(outgrown)}")


if __name__ == "__main__":
    main()
