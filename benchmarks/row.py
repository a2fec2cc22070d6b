"""What a row of the table is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isclose
from pathlib import Path
from typing import Any

from benchmarks.environment import Environment

Run = Callable[[], Any]


@dataclass(frozen=True)
class Side:
    """seqcal or a peer, run in a process of its own.

    `task` names a function as "module:function". Given the row's folder and the `options`, it sets
    up, untimed, and returns the `Run` to time. Options and answers travel as JSON, arrays as lists.
    """

    name: str
    task: str
    environment: Environment | None = None  # seqcal's own by default
    options: Mapping[str, Any] = field(default_factory=dict)
    package: str | None = None  # whose version is reported
    checkout: str | None = None  # the variable that names a Git checkout to import from
    variables: Mapping[str, str] = field(default_factory=dict)  # for its process


def ours(task: Callable[..., Run], name: str = "seqcal", **options: Any) -> Side:
    return Side(name, f"{task.__module__}:{task.__name__}", options=options)


@dataclass(frozen=True)
class Faster:
    times: float

    def met(self, seconds: float, peer_seconds: float) -> bool:
        return peer_seconds >= self.times * seconds

    def __str__(self) -> str:
        return f"{self.times:g}x"


@dataclass(frozen=True)
class AtMost:
    times: float

    def met(self, seconds: float, peer_seconds: float) -> bool:
        return seconds <= self.times * peer_seconds

    def __str__(self) -> str:
        return f"at most {self.times:g}x its time"


@dataclass(frozen=True)
class Under:
    seconds: float

    def met(self, seconds: float, peer_seconds: float) -> bool:
        return seconds < self.seconds

    def __str__(self) -> str:
        return f"under {self.seconds:g} s"


def within(tolerance: float) -> Callable[[float, float], bool]:
    return lambda answer, peer_answer: isclose(answer, peer_answer, rel_tol=0, abs_tol=tolerance)


@dataclass(frozen=True)
class Row:
    name: str  # for the command line
    work: str  # for the table
    write_input: Callable[[Path, bool], None]  # given a new folder, and whether to keep it small
    seqcal: Side
    target: Faster | AtMost | Under | None  # None only states the ratio
    peers: Sequence[Side] = ()  # the fastest counts
    agree: Callable[[Any, Any], bool] = isclose  # given our last answer and a peer's
    repeats: int = 5
    warm_up: bool = True  # one untimed run first
    threads: int = 1
    by_default: bool = True  # otherwise it runs only when named
