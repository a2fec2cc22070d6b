"""What a rule needs to know about one of its jobs."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from seqcal.pipeline.fingerprint import fingerprint


@dataclass(frozen=True)
class Job:
    stage: str
    """The module of `seqcal.stages` that does the work."""
    inputs: Mapping[str, str | list[str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """All that the stage is told, and so the only part of the config that it depends on."""
    uses: Sequence[str] = ()
    """The catalog's targets that it will load."""

    @property
    def code(self) -> str:
        return fingerprint(f"seqcal.stages.{self.stage}", *self.uses)


class Jobs:
    """Turns a function from wildcards to a Job into the functions that a rule's fields take."""

    def __init__(self, describe: Callable[..., Job]) -> None:
        self._describe = cache(describe)

    def inputs(self, wildcards: Mapping[str, str]) -> dict[str, str | list[str]]:
        return dict(self._job(wildcards).inputs)

    def settings(self, wildcards: Mapping[str, str]) -> str:
        return json.dumps(self._job(wildcards).settings, ensure_ascii=False, default=str)

    def code(self, wildcards: Mapping[str, str]) -> str:
        return self._job(wildcards).code

    def _job(self, wildcards: Mapping[str, str]) -> Job:
        return self._describe(**dict(wildcards.items()))
