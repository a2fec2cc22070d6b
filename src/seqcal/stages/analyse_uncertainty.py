import logging
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from seqcal.calibrators.decoding import Decoding
from seqcal.committee import Committee
from seqcal.data.store import Store
from seqcal.files import atomic
from seqcal.inference import score_store
from seqcal.marks import survivors
from seqcal.names import CLEAN
from seqcal.predictions import read_predictions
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
    for model, method in zip(*survivors(models, methods), strict=True):
        seeds[method].append(model)
    stores, rows = dict(zip(conditions, map(Store, data), strict=True)), list[Row]()
    with atomic(predictions) as folder:
        folder.mkdir()
        for method, folders in seeds.items():
            committee = Committee(folders, passes, device, decoding)
            own = {**names, "method": method}
            refusals = committee.refusals(sample.data for sample in stores[CLEAN])
            for source, reason in refusals.items():
                logging.info("%s: skipped the %s, since %s", method, source, reason)
                rows.append({**own, "source": source, "skipped": reason, "n": 0})
            sources = [source for source in committee.members if source not in refusals]
            for stem, store in stores.items() if sources else ():
                path = folder / method / f"{stem}.parquet"
                score_store(store, partial(committee.judge, sources=sources, seed=seed), path)
                sets = len(seeds) * len(stores)
                measured = uncertainty_rows(read_predictions(path), committee.members, sets)
                rows += [{**own, **conditions[stem], **row} for row in measured]
    write_rows(out, rows, COLUMNS["uncertainty"])


if __name__ == "__main__":
    run(analyse_uncertainty)
