from pathlib import Path

from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.inference import Reader
from seqcal.stages.command import run


def infer_validation(
    data: Path, weights: list[Path], out: Path, device: str, end_token: bool
) -> None:
    """Read the validation data with each setting's weights."""
    store = Store(data)
    with atomic(out) as folder:
        for setting in weights:
            reader = Reader(setting, device, end_token)
            reader.predict(store, {}, folder / f"{setting.name}.parquet")


if __name__ == "__main__":
    run(infer_validation)
