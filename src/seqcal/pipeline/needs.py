"""The memory and time that a job asks of a cluster. A retry asks for more."""

from collections.abc import Callable
from typing import NamedTuple

from seqcal.pipeline.parts import Part

DAY = 24 * 60
"""A common limit of partitions. A training that needs longer goes on in its next attempt."""


class Needs(NamedTuple):
    megabytes: int = 0
    minutes: int = 0


def memory(megabytes: int) -> Callable[..., int]:
    return lambda wildcards, attempt: megabytes * attempt


def minutes(first: int) -> Callable[..., int]:
    return lambda wildcards, attempt: min(first * attempt, DAY)


def of_training(network: Part, samples: int, gpus: bool, processes: int = 1) -> Needs:
    """From rates well below the measured ones, since the nodes may be slower."""
    sizes = network.entry.options or {"size": None}  # a user's own model may be large
    if "size" in sizes and network.options.get("size") != "reduced":
        megabytes, samples_a_second = 16_000, 300 if gpus else 5
    else:
        megabytes, samples_a_second = 6_000 if gpus else 2_000, 100
    return Needs(megabytes * processes, 10 + samples // (60 * samples_a_second * processes))
