from pathlib import Path

from seqcal.calibrated import CalibratedModel
from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.stages.command import run


def infer_test(
    data: tuple[Path, ...], model: Path, out: Path, device: str, conditions: list[str]
) -> None:
    """Read the test data under each condition, with a finished model."""
    finished = CalibratedModel(model, device)
    with atomic(out) as folder:
        for condition, store in zip(conditions, data, strict=True):
            path = folder / f"{condition}.parquet"
            finished.reader.predict(Store(store), finished.calibrators, path)


if __name__ == "__main__":
    run(infer_test)
