from pathlib import Path

import numpy as np

from seqcal.calibrators.bundle import FILE_NAME, read_calibrators
from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.inference import Reader, score_store
from seqcal.marks import survivors
from seqcal.stages.command import run
from seqcal.stopwatch import Stopwatch
from seqcal.study.rows import Row, write_rows
from seqcal.study.split import in_check_split
from seqcal.study.tables import COLUMNS


def infer_check(
    data: tuple[Path, ...],
    models: tuple[Path, ...],
    out: Path,
    costs: Path,
    device: str,
    names: dict[str, str],
    methods: list[str],
    conditions: list[str],
) -> None:
    """Read the check split under each condition, and time each method's calibrators.

    `data` is the validation data under `conditions`, and `methods` names each of `models`.
    """
    stores = [Store(store) for store in data]
    rows = np.flatnonzero(in_check_split(stores[0].index["id"].to_pylist()))
    times: list[Row] = []
    with atomic(out) as folder:
        folder.mkdir()
        for model, method in zip(*survivors(models, methods), strict=True):
            calibrators, decoding = read_calibrators(model / FILE_NAME)
            reader = Reader(model, device, decoding)
            stopwatch = Stopwatch(reader, calibrators)
            for condition, store in zip(conditions, stores, strict=True):
                score_store(store, stopwatch.score, folder / method / f"{condition}.parquet", rows)
            own = {**names, "method": method, "device": reader.device.type}
            times += [
                {**own, "calibrator": name, "seconds": seconds}
                for name, seconds in stopwatch.seconds.items()
            ]
    write_rows(costs, times, COLUMNS["costs"])


if __name__ == "__main__":
    run(infer_check)
