"""What a rule needs to know about one of its jobs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from seqcal.pipeline.fingerprint import digest, files_fingerprint, fingerprint
from seqcal.pipeline.needs import Needs, memory, minutes

Inputs = dict[str, str | list[str]]


@dataclass(frozen=True)
class Job:
    stage: str
    """The module of `seqcal.stages` that does the work."""
    inputs: Mapping[str, str | list[str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """All that the stage is told, and so the only part of the config that it depends on."""
    uses: Sequence[str] = ()
    """The catalog's targets that it will load."""
    files: Sequence[Path] = ()
    """Files or folders of the package that it reads, other than code."""
    stamp: object = None
    """Whatever else must rerun it when it changes."""
    needs: Needs = field(default_factory=Needs)
    """Only where they depend on the config. Other rules state their own."""

    @property
    def code(self) -> str:
        python = fingerprint(f"seqcal.stages.{self.stage}", *self.uses)
        return digest([python, *map(files_fingerprint, self.files), self.stamp])


class Jobs:
    """Turns a function from wildcards to a Job into the functions that a rule's fields take."""

    def __init__(self, describe: Callable[..., Job], **shared_inputs: str) -> None:
        self._describe = cache(describe)
        self._shared_inputs = shared_inputs

    def inputs(self, wildcards: Mapping[str, str]) -> Inputs:
        return {**self._job(wildcards).inputs, **self._shared_inputs}

    def settings(self, wildcards: Mapping[str, str]) -> str:
        return to_json(self._job(wildcards).settings).decode()

    def code(self, wildcards: Mapping[str, str]) -> str:
        return self._job(wildcards).code

    def memory(self, wildcards: Mapping[str, str], attempt: int) -> int:
        return memory(self._job(wildcards).needs.megabytes)(wildcards, attempt)

    def minutes(self, wildcards: Mapping[str, str], attempt: int) -> int:
        return minutes(self._job(wildcards).needs.minutes)(wildcards, attempt)

    def _job(self, wildcards: Mapping[str, str]) -> Job:
        return self._describe(**dict(wildcards.items()))
