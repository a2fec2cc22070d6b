"""The Markdown table, and the hardware that it was measured on."""

import os
import platform
from importlib.metadata import version
from math import nan
from pathlib import Path

from benchmarks.row import Row
from benchmarks.timing import Timing

HEAD = (
    "| work | threads | seqcal | fastest peer | its time | ratio | target | result |\n"
    "|---|--:|--:|---|--:|--:|---|---|"
)


def hardware() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    facts = {key.strip(): value.strip() for key, _, value in lines}
    processor = facts.get("model name", platform.machine())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{processor}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB; "
        f"Python {platform.python_version()}, NumPy {version('numpy')}, torch {version('torch')}"
    )


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def measured(row: Row, own: Timing, peers: list[Timing], quick: bool) -> str:
    against, peer_seconds = ["", "", ""], nan
    if peers:
        name, release, peer_seconds, _ = min(peers, key=lambda peer: peer.seconds)
        ratio = f"{peer_seconds / own.seconds:.2f}x"
        against = [f"{name} {release}".strip(), duration(peer_seconds), ratio]
    result = ""
    if row.target and not quick:  # a target holds at full size
        result = "met" if row.target.met(own.seconds, peer_seconds) else "missed"
    return _line(row, [duration(own.seconds), *against], result)


def unmeasured(row: Row, reason: str) -> str:
    return _line(row, [""] * 4, reason)


def _line(row: Row, figures: list[str], result: str) -> str:
    cells = [row.work, str(row.threads), *figures, str(row.target or ""), result]
    return f"| {' | '.join(cells)} |"
