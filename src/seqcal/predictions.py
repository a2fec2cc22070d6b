"""The pipeline's per-sample predictions, as Parquet."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from seqcal.files import FORMAT_METADATA, atomic
from seqcal.names import UNCALIBRATED

CALIBRATED_PREFIX = "confidence_"


def write_predictions(
    path: Path,
    index: pa.Table,
    texts: list[str],
    log_confidence: NDArray[np.float64],
    calibrated: Mapping[str, NDArray[np.float64]],
) -> None:
    """`index` is the store's, with each sample's id, dataset and label."""
    labels = index["label"].to_pylist()
    columns = {
        "id": index["id"],
        "dataset": index["dataset"],
        "prediction": texts,
        "reference": labels,
        "correct": [text == label for text, label in zip(texts, labels, strict=True)],
        "confidence": np.exp(log_confidence),
        "log_confidence": log_confidence,
        **{CALIBRATED_PREFIX + name: confidence for name, confidence in calibrated.items()},
    }
    with atomic(path) as partial:
        pq.write_table(pa.table(columns, metadata=FORMAT_METADATA), partial)


@dataclass(frozen=True)
class Predictions:
    ids: list[str]
    datasets: NDArray[Any]
    texts: list[str]
    references: list[str]
    correct: NDArray[np.bool_]
    confidence: dict[str, NDArray[np.float64]]
    """By calibrator, starting with UNCALIBRATED."""


def read_predictions(path: Path) -> Predictions:
    table = pq.ParquetFile(path).read()
    confidence = {UNCALIBRATED: table["confidence"].to_numpy()}
    for column in table.column_names:
        if column.startswith(CALIBRATED_PREFIX):
            confidence[column.removeprefix(CALIBRATED_PREFIX)] = table[column].to_numpy()
    datasets, correct = table["dataset"].to_numpy(), table["correct"].to_numpy()
    ids, texts, references = (table[name].to_pylist() for name in ("id", "prediction", "reference"))
    return Predictions(ids, datasets, texts, references, correct, confidence)
