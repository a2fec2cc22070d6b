"""Kills a shrunk workflow at random moments, and checks that each run ends as an unbroken one.

Usage: python checks/random_kills.py [RUNS [SEED]]
"""

import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

CONFIG = """
name: shrunk
checkpoint_seconds: 0.3
benchmarks:
  words:
    data:
      train: {use: render, name: a, count: 1500, fonts: [DejaVuSans]}
      validation: {use: render, name: b, count: 100, fonts: [DejaVuSerif]}
      test: {use: render, name: c, count: 100, fonts: [DejaVuSerif]}
    models:
      small-ctc: {channels: 8, hidden: 16, dropout: 0.1}
    base: {samples: 6000, batch_size: 16}
    finetune: {samples: 1500, batch_size: 16}
    methods:
      pssr: {alpha: 0.5}
    mining:
      language_model: {width: 32, layers: 1, training: {samples: 3000}}
    calibrators: [temperature]
    corruptions: [spatter]
"""
METRICS = "results/shrunk/metrics.csv"
VICTIMS = ("everything", "Snakemake alone", "the jobs alone")
AT_ONCE = 2


class Kill(NamedTuple):
    victims: str
    share: float
    """Of the unbroken run's time."""
    cores: int


def start(folder: Path, cores: int) -> subprocess.Popen[bytes]:
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(CONFIG)
    command = [Path(sys.executable).with_name("seqcal"), "run", "--cores", str(cores), METRICS]
    with (folder / "output.txt").open("a") as output:
        return subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)


def finish(folder: Path, cores: int) -> dict[Path, bytes]:
    """The metrics, and every model's weights."""
    if start(folder, cores).wait():
        sys.exit((folder / "output.txt").read_text()[-3000:])
    files = [folder / METRICS, *folder.glob("results/shrunk/weights/**/*.safetensors")]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def break_and_finish(folder: Path, kill: Kill, seconds: float) -> tuple[str, dict[Path, bytes]]:
    """What was running at the kill, and the results."""
    run = start(folder, kill.cores)
    time.sleep(kill.share * seconds)
    snakemake = psutil.Process(run.pid)
    if run.poll() is not None:  # too late to break anything
        return break_and_finish(folder.with_name(f"{folder.name}+"), kill, 0.8 * seconds)
    snakemake.suspend()  # or it could start a job that is not on the list
    jobs, commands = snakemake.children(recursive=True), []
    for job in jobs:
        with suppress(psutil.NoSuchProcess):
            commands += job.cmdline()
            if kill.victims != "Snakemake alone":
                job.kill()
    snakemake.resume() if kill.victims == "the jobs alone" and jobs else snakemake.kill()
    run.wait()
    results = finish(folder, kill.cores)
    stages = sorted(set(re.findall(r"seqcal\.stages\.(\w+)", " ".join(commands))))
    resumed = re.findall(r"resuming at step \d+", (folder / "output.txt").read_text())
    return ", ".join([*(stages or ["no job"]), *resumed]), results


def main(runs: int = 20, seed: int = 0) -> None:
    draw = random.Random(seed)
    kills = [Kill(VICTIMS[n % 3], draw.random(), draw.choice([1, 2])) for n in range(runs)]
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(AT_ONCE) as pool:
        folders = [Path(scratch, str(number)) for number in range(runs + 2)]
        begun = time.monotonic()
        unbroken, again = pool.map(finish, folders[-2:], [1, 2])
        seconds, same = time.monotonic() - begun, [unbroken == again]
        print(f"unbroken on one core and on two, in {seconds:.0f} s: same: {same[0]}", flush=True)
        broken = pool.map(partial(break_and_finish, seconds=seconds), folders[:runs], kills)
        for kill, (running, results) in zip(kills, broken, strict=True):
            same.append(results == unbroken)
            where = f"at {kill.share:.0%} with --cores {kill.cores} ({running})"
            print(f"killed {kill.victims} {where}: same: {same[-1]}", flush=True)
    print(f"{sum(same[1:])} of {runs} broken runs gave the unbroken run's metrics and weights")
    sys.exit(not all(same))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
