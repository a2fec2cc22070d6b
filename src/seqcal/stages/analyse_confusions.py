from pathlib import Path

from seqcal.data.store import Store
from seqcal.inference import Reader
from seqcal.stages.command import run
from seqcal.study.confusions import confusion_rows
from seqcal.study.rows import write_rows
from seqcal.study.tables import COLUMNS


def analyse_confusions(
    data: Path, model: Path, out: Path, device: str, names: dict[str, str]
) -> None:
    """Tabulate the symbols that a model mistakes on the clean test data, decoding greedily."""
    store = Store(data)
    written = (
        pair
        for reading in Reader(model, device).read_samples(store)
        for pair in zip(reading.texts, reading.output.greedy_probabilities().tolist(), strict=True)
    )
    labels = store.index["label"].to_pylist()
    rows = confusion_rows((label, *pair) for label, pair in zip(labels, written, strict=True))
    write_rows(out, ({**names, **row} for row in rows), COLUMNS["confusions"])


if __name__ == "__main__":
    run(analyse_confusions)
