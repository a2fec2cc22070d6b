"""Makes a corrupted copy of a store."""

import zlib
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from seqcal.data.media import MEDIA, MediumName
from seqcal.data.source import Sample
from seqcal.data.store import Store, write_manifest, write_shard
from seqcal.files import atomic

Corruption = Callable[[NDArray[Any], int, np.random.RandomState], NDArray[Any]]
"""Takes and gives pixels, or a waveform."""
Severity = Literal["mixed", 1, 2, 3, 4, 5]

SHARD_SIZE = 2_000  # smaller than elsewhere, since these files are not compressed


def corrupt_store(
    clean: Store,
    corruption: Corruption,
    severity: Severity,
    seed: int,
    out: Path,
    medium: MediumName = "image",
) -> None:
    random, altered = np.random.RandomState(), resolve_name(MEDIA[medium].corrupt)

    def corrupt(sample: Sample) -> Sample:
        # Seeded by the sample's id, so its result does not depend on what else is in the store.
        random.seed(zlib.crc32(f"{seed}/{sample.id}".encode()))
        level = random.randint(1, 6) if severity == "mixed" else severity
        data = altered(sample.data, lambda content: corruption(content, level, random))
        return sample._replace(data=data)

    with atomic(out) as folder:
        for shard, samples in enumerate(clean.batches(range(len(clean)), SHARD_SIZE)):
            write_shard(folder, shard, [corrupt(sample) for sample in samples])
        write_manifest(folder, shard + 1, clean.outcomes)
