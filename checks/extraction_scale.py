"""Checks that extraction scales: ten times the crops in 11 times the time and 1.5 times the memory.

It unpacks and prepares archives of tiny crops in Synth90K's form, with the pipeline's own commands.
Usage: python checks/extraction_scale.py [CROPS]    (the smaller count; 100000 by default)
"""

import gzip
import json
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

TOP = "mnt/ramdisk/max/90kDICT32px"
IMAGE = b"P5 8 8 255\n" + bytes(range(64))
MOST_TIME, MOST_MEMORY = 11, 1.5


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float


def write_archive(path: Path, crops: int) -> None:
    """Streamed, since a child's peak memory is never reported below its parent's."""

    def name(n: int) -> str:
        return f"{n * 7919 % 3000}/{n % 7}/{n}_Word{n % 90000}_{n % 90000}.jpg"

    def header(member: str, size: int) -> bytes:
        entry = tarfile.TarInfo(f"{TOP}/{member}")
        entry.size = size
        return entry.tobuf()

    with gzip.open(path, "wb", compresslevel=1) as archive:
        for n in range(crops):
            archive.write(header(name(n), len(IMAGE)) + IMAGE.ljust(tarfile.BLOCKSIZE, b"\0"))
        size = sum(len(f"./{name(n)} 1\n") for n in range(crops))
        archive.write(header("annotation_train.txt", size))
        archive.writelines(f"./{name(n)} 1\n".encode() for n in range(crops))
        archive.write(bytes(tarfile.RECORDSIZE))


def run_stage(stage: str, folder: Path, *flags: str, **settings: Any) -> Cost:
    command = [sys.executable, "-m", f"seqcal.stages.{stage}", "--data-root", str(folder), *flags]
    command += ["--out", str(folder / stage), "--settings", json.dumps(settings)]
    start = time.monotonic()
    with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def extract(crops: int) -> Cost:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_archive(folder / "mjsynth.tar.gz", crops)
        archives = [{"path": "mjsynth.tar.gz", "top": TOP}]
        source = dict(use="synth90k", options={"split": "train"}, unpacked=str(folder / "unpack"))
        labels = dict(symbols="word0123456789", max_length=25, medium="image", label_rule=None)
        flags = "--tested", "--processes", "1"
        costs = {
            "unpack": run_stage("unpack", folder, "--downloads", archives=archives),
            "prepare": run_stage(
                "prepare", folder, *flags, split="train", sources=[source], **labels
            ),
        }
        outcomes = json.loads((folder / "prepare/manifest.json").read_text())["outcomes"]
    if outcomes != [["Synth90K_train", "kept", crops]]:
        sys.exit(f"the store does not hold all {crops} crops: {outcomes}")
    for stage, (wall, cpu, peak) in costs.items():
        print(f"{crops:>9} crops, {stage:<7}: {wall:6.1f} s, {cpu:6.1f} CPU s, {peak:4.0f} MB")
    walls, cpus, peaks = zip(*costs.values(), strict=True)
    return Cost(sum(walls), sum(cpus), max(peaks))


def main() -> None:
    crops = int(sys.argv[1]) if sys.argv[1:] else 100_000
    small, large = extract(crops), extract(10 * crops)
    wall, cpu, memory = (after / before for before, after in zip(small, large, strict=True))
    print(f"ten times the crops: {wall:.1f}x wall time, {cpu:.1f}x CPU time, {memory:.2f}x memory")
    if cpu > MOST_TIME or memory > MOST_MEMORY:  # wall time also measures the machine's other work
        sys.exit(f"the limits are {MOST_TIME}x CPU time and {MOST_MEMORY}x memory")


if __name__ == "__main__":
    main()
