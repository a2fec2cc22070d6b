from pathlib import Path

from seqcal.calibrators.bundle import FILE_NAME, read_calibrators
from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.inference import Reader
from seqcal.marks import diverged, pass_on_divergence
from seqcal.stages.command import run


def infer_test(
    data: tuple[Path, ...],
    model: Path,
    out: Path,
    device: str,
    conditions: list[str],
    skip: list[str],
) -> None:
    """Read the test data under each condition, with a calibrated model.

    `skip` names calibrators to leave out.
    """
    if diverged(model):
        return pass_on_divergence(model, out)
    calibrators, decoding = read_calibrators(model / FILE_NAME)
    calibrators = {name: each for name, each in calibrators.items() if name not in skip}
    reader = Reader(model, device, decoding)
    with atomic(out) as folder:
        for condition, store in zip(conditions, data, strict=True):
            reader.predict(Store(store), calibrators, folder / f"{condition}.parquet")


if __name__ == "__main__":
    run(infer_test)
