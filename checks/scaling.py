"""Checks that no rule, nor `seqcal recognize`, grows faster than its job.

It runs `scaling.yaml`, and again with ten times the samples: stored, trained on, mined and tested.
The training words come as an archive from a server on the loopback interface.
Usage: python -m checks.scaling [SIZE]    (scales both runs; 1 by default)
"""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from benchmarks import jobs
from seqcal.data.render.source import RenderedWords
from tests.data.download.mirror import tarred, under, write
from tests.data.download.server import serve

SEQCAL = Path(sys.executable).with_name("seqcal")
ARCHIVE, TOP = "synth90k/mjsynth.tar.gz", "mnt/ramdisk/max/90kDICT32px"
TRAINING_WORDS, RECOGNIZED_WORDS = 4000, 2000
MOST_GROWTH = 13  # ten, with room for sorting and for the noise of one run
LEAST_SECONDS = 0.1  # a job's work is known no better than this
SAMPLED_SECONDS = 1  # a shorter job can end before Snakemake has seen its memory


class Cost(NamedTuple):
    jobs: int
    seconds: float
    peak_mb: float | None


def scaled(config: Any, size: float) -> Any:
    if isinstance(config, list):
        return [scaled(each, size) for each in config]
    if not isinstance(config, dict):
        return config
    counts = {key: round(config[key] * size) for key in config.keys() & {"count", "samples"}}
    return {key: scaled(value, size) for key, value in config.items()} | counts


def crops(count: float) -> Iterator[tuple[str, bytes]]:
    """Named as Synth90K's are."""
    words = RenderedWords(name="train", count=round(count), fonts=["DejaVuSans"], difficulty=0.3)
    samples = (sample for part in words.parts(Path()) for sample in part())
    for n, sample in enumerate(samples):
        yield f"{n}_{''.join(filter(str.isalnum, sample.label))}_0.jpg", sample.data


def run_experiment(folder: Path, size: float) -> list[jobs.Job]:
    images = dict(crops(TRAINING_WORDS * size))
    listing = {"annotation_train.txt": "".join(f"./{name} 0\n" for name in images)}
    write(folder / "mirror", {ARCHIVE: tarred(under(TOP, images | listing))})
    config = scaled(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text()), size)
    with serve(folder / "mirror") as server:
        config |= {"mirror": server.url, "checksums": {ARCHIVE: None}}
        (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        jobs.run([SEQCAL, "run"], folder)
    return jobs.read_jobs(folder / "results/scaling")


def run_recognize(folder: Path, size: float) -> jobs.Job:
    write(folder / "crops", images := dict(crops(RECOGNIZED_WORDS * size)))
    model = folder / "results/scaling/models/words/small-attention/nll"
    command, start = [str(SEQCAL), "recognize", str(model), *images], time.monotonic()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder / "crops", stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    seconds, printed = time.monotonic() - start, (folder / "log").read_text()
    if status:
        sys.exit(printed)
    return jobs.Job("`seqcal recognize`", seconds, jobs.start_up(printed), usage.ru_maxrss / 1024)


def costs(size: float) -> dict[str, Cost]:
    by_rule = defaultdict(list)
    with TemporaryDirectory() as folder:
        for job in (*run_experiment(Path(folder), size), run_recognize(Path(folder), size)):
            by_rule[job.rule].append(job)
    return {
        rule: Cost(
            len(done),
            sum(job.seconds - job.start_up for job in done),
            max((job.peak_mb for job in done if job.seconds > SAMPLED_SECONDS), default=None),
        )
        for rule, done in by_rule.items()
    }


def main() -> None:
    size = float(sys.argv[1]) if sys.argv[1:] else 1
    jobs.log_imports()
    smaller, larger = costs(size), costs(10 * size)
    print("| rule | jobs | work, s | at 10x | growth | peak, MB | at 10x |\n|---|" + "--:|" * 6)
    too_steep = []
    for rule, small in smaller.items():
        large = larger[rule]
        peaks = " | ".join(f"{each.peak_mb:.0f}" if each.peak_mb else "" for each in (small, large))
        times = f"{small.seconds:.2f} | {large.seconds:.2f} | {large.seconds / small.seconds:.1f}x"
        print(f"| {rule} | {small.jobs} | {times} | {peaks} |")
        slow = large.seconds > MOST_GROWTH * max(small.seconds, small.jobs * LEAST_SECONDS)
        if slow or (small.peak_mb and (large.peak_mb or 0) > 10 * small.peak_mb):
            too_steep.append(rule)
    if too_steep:
        sys.exit(f"these grow faster than their jobs: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
