from pathlib import Path
from typing import Any

from seqcal.marks import survivors
from seqcal.names import CLEAN
from seqcal.predictions import read_predictions
from seqcal.stages.command import run
from seqcal.study.audit import automation_rows, fix_rows, mistake_rows, risk_rows, slice_rows
from seqcal.study.rows import Row, write_rows
from seqcal.study.tables import COLUMNS
from seqcal.study.threshold import Threshold


def audit(
    predictions: tuple[Path, ...],
    checks: tuple[Path, ...],
    models: tuple[Path, ...],
    out: tuple[Path, ...],
    names: dict[str, str],
    methods: list[str],
    seeds: list[int],
    conditions: dict[str, dict[str, Any]],
) -> None:
    """Audit a model's runs: each one's thresholds, and the rest for each method's first seed.

    Each of `out` is named `MODEL.TABLE.csv`.
    """
    paths = {path.suffixes[-2].lstrip("."): path for path in out}
    tables: dict[str, list[Row]] = {table: [] for table in paths}
    runs = zip(*survivors(predictions, methods, seeds, checks, models), strict=True)
    for test, method, seed, check, model in runs:
        threshold, own = Threshold.load(model), {**names, "method": method}
        places = {check: {"split": "check", **conditions[CLEAN]}}
        places |= {
            test / f"{stem}.parquet": {"split": "test", **c} for stem, c in conditions.items()
        }
        read = {path: read_predictions(path) for path in places}
        thresholds = threshold.with_alternatives(read[check])
        for path, place in places.items():
            tables["automation"] += [
                {**own, "seed": seed, "applied": each is threshold, **place, **row}
                for each in thresholds
                for row in automation_rows(read[path], each)
            ]
        if seed == min(seeds):
            clean, rivals = read[test / "clean.parquet"], len(set(methods))
            for table, rows in {
                "risk": risk_rows(clean),
                "fixes": fix_rows(clean, rivals),
                "slices": slice_rows(clean, rivals),
                "mistakes": mistake_rows(clean, threshold.calibrator),
            }.items():
                tables[table] += [{**own, **row} for row in rows]
    for table, path in paths.items():
        write_rows(path, tables[table], COLUMNS[table])


if __name__ == "__main__":
    run(audit)
