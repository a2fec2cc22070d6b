import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from seqcal.calibrators.decoding import Decoding
from seqcal.committee import Committee
from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.metrics.samples import Floats, Integers
from seqcal.predictions import read_predictions, write_predictions
from seqcal.stages.command import run
from seqcal.study.rows import Row, write_rows
from seqcal.study.tables import COLUMNS
from seqcal.study.uncertainty import uncertainty_rows


def analyse_uncertainty(
    data: tuple[Path, ...],
    models: tuple[Path, ...],
    predictions: Path,
    out: Path,
    device: str,
    names: dict[str, str],
    methods: list[str],
    conditions: dict[str, dict[str, Any]],
    passes: int,
    seed: int,
    decoding: Decoding,
) -> None:
    """Judge dropout and seed ensembles as confidence scores. `methods` names each of `models`."""
    seeds: defaultdict[str, list[Path]] = defaultdict(list)
    for method, model in zip(methods, models, strict=True):
        seeds[method].append(model)
    stores, rows = dict(zip(conditions, map(Store, data), strict=True)), list[Row]()
    with atomic(predictions) as folder:
        folder.mkdir()
        for method, folders in seeds.items():
            committee, own = (
                Committee(folders, passes, device, decoding),
                {**names, "method": method},
            )
            clean = stores["clean"]
            refusals = committee.refusals(_files(clean, _by_length(clean)))
            for source, reason in refusals.items():
                logging.info("%s: skipped the %s, since %s", method, source, reason)
                rows.append({**own, "source": source, "skipped": reason, "n": 0})
            sources = [source for source in committee.members if source not in refusals]
            for stem, store in stores.items() if sources else ():
                path = folder / method / f"{stem}.parquet"
                _predict(committee, store, sources, seed, path)
                sets = len(seeds) * len(stores)
                measured = uncertainty_rows(read_predictions(path), committee.members, sets)
                rows += [{**own, **conditions[stem], **row} for row in measured]
    write_rows(out, rows, COLUMNS["uncertainty"])


def _predict(committee: Committee, store: Store, sources: list[str], seed: int, out: Path) -> None:
    """Only a few numbers a sample outlive its batch."""
    order, texts, plain = _by_length(store), [], []
    columns: defaultdict[str, list[Floats]] = defaultdict(list)
    for reading, scores in committee.judge(_files(store, order), sources, seed):
        texts += reading.texts
        plain.append(reading.log_confidence())
        for source_and_score, confidence in scores.items():
            columns["_".join(source_and_score)].append(confidence)
    back = np.argsort(order)
    joined = {name: np.concatenate(parts)[back] for name, parts in columns.items()}
    write_predictions(
        out, store.index, [texts[n] for n in back], np.concatenate(plain)[back], joined
    )


def _by_length(store: Store) -> Integers:
    return np.argsort(store.index["seconds"].to_numpy(), kind="stable")


def _files(store: Store, order: Integers) -> Iterator[bytes]:
    return (sample.data for batch in store.batches(order.tolist(), 64) for sample in batch)


if __name__ == "__main__":
    run(analyse_uncertainty)
