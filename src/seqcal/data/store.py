"""The prepared store: a folder of shards, read by memory map in any order.

A shard is a safetensors file of the samples' bytes, end to end, and a Parquet file of their ids,
datasets, labels, durations and offsets. `manifest.json` lists the shards and counts the dropped.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from seqcal.data.source import Sample
from seqcal.errors import InputError
from seqcal.files import FORMAT_METADATA, read_json, write_json

KEPT = "kept"
Outcomes = Counter[tuple[str, str]]
"""Samples counted by dataset and by outcome: KEPT, or the reason for dropping them."""

INDEX = pa.schema(
    [
        ("id", pa.string()),
        ("dataset", pa.string()),
        ("label", pa.string()),
        ("seconds", pa.float64()),
        ("shard", pa.int32()),
        ("start", pa.int64()),
        ("stop", pa.int64()),
    ],
    metadata=FORMAT_METADATA,
)


def write_shard(folder: Path, shard: int, samples: Sequence[Sample]) -> None:
    folder.mkdir(exist_ok=True)
    offsets = np.cumsum([0, *(len(sample.data) for sample in samples)])
    described = ("id", "dataset", "label", "seconds")
    columns = {name: [getattr(sample, name) for sample in samples] for name in described}
    places = {"shard": [shard] * len(samples), "start": offsets[:-1], "stop": offsets[1:]}
    pq.write_table(pa.table(columns | places, INDEX), folder / f"{shard:05d}.parquet")
    data = np.frombuffer(b"".join(sample.data for sample in samples), np.uint8)
    (folder / f"{shard:05d}.safetensors").write_bytes(save({"data": data}, FORMAT_METADATA))


def outcomes_as_json(outcomes: Outcomes) -> dict[str, Any]:
    return {"outcomes": [[dataset, why, count] for (dataset, why), count in outcomes.items()]}


def read_outcomes(content: dict[str, Any]) -> Outcomes:
    return Outcomes({(dataset, why): count for dataset, why, count in content["outcomes"]})


def write_manifest(folder: Path, shards: int, outcomes: Outcomes) -> None:
    # Of the samples, and not of the files, whose bytes change with the libraries that write them.
    content = sha256()
    for shard in range(shards):
        with pq.ParquetFile(folder / f"{shard:05d}.parquet") as index:
            content.update(json.dumps(index.read(use_threads=False).to_pydict()).encode())
        content.update(load_file(folder / f"{shard:05d}.safetensors")["data"].data)
    manifest = {"shards": shards, "digest": content.hexdigest()[:12]}
    write_json(folder / "manifest.json", manifest | outcomes_as_json(outcomes))


def _read_column(path: Path, name: str) -> pa.Array:
    with pq.ParquetFile(path) as file:
        return file.read([name], use_threads=False)[name].combine_chunks()


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        manifest = read_json(folder / "manifest.json")
        self._shards = range(manifest["shards"])
        self.digest: str = manifest["digest"]
        self.outcomes = read_outcomes(manifest)

    def __reduce__(self) -> tuple[type["Store"], tuple[Path]]:
        """Memory maps cannot be pickled: another process opens its own."""
        return Store, (self.folder,)

    def __len__(self) -> int:
        return self.index.num_rows

    def __iter__(self) -> Iterator[Sample]:
        return self.samples(range(len(self)))

    def samples(self, rows: Sequence[int]) -> Iterator[Sample]:
        for batch in self.batches(rows, 1024):
            yield from batch

    def batches(self, rows: Sequence[int], size: int) -> Iterator[list[Sample]]:
        for start in range(0, len(rows), size):
            yield self.read(rows[start : start + size])

    def read(self, rows: Iterable[int]) -> list[Sample]:
        columns = self.index.take(np.fromiter(rows, np.int64)).to_pydict().values()
        return [
            Sample(id_, dataset, label, self._data[shard][start:stop].tobytes(), seconds=seconds)
            for id_, dataset, label, seconds, shard, start, stop in zip(*columns, strict=True)
        ]

    @cached_property
    def index(self) -> pa.Table:
        """Every sample's id, dataset and label, without its bytes."""
        # Taking rows is quick only from whole columns. Joining them one by one halves the peak.
        columns = [pa.concat_arrays(list(self.column_by_shard(name))) for name in INDEX.names]
        return pa.table(columns, schema=INDEX)

    def column_by_shard(self, name: str) -> Iterator[pa.Array]:
        return (self._open(_read_column, f"{n:05d}.parquet", name) for n in self._shards)

    @cached_property
    def _data(self) -> list[Any]:
        files = [self._open(safe_open, f"{n:05d}.safetensors", "numpy") for n in self._shards]
        return [file.get_slice("data") for file in files]

    def _open(self, opener: Any, name: str, *arguments: str) -> Any:
        try:
            return opener(self.folder / name, *arguments)
        except (OSError, SafetensorError, pa.ArrowInvalid) as error:
            raise InputError(
                f"{self.folder / name} is damaged ({error}); delete its folder to prepare it again"
            ) from None
