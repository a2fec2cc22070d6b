"""An experiment's config, checked whole before any job starts."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from seqcal.data.download.checks import CHECK
from seqcal.errors import InputError, nearest
from seqcal.pipeline.benchmark import Benchmark
from seqcal.pipeline.parts import Name
from seqcal.settings import Settings


class Experiment(Settings):
    name: Name
    seed: int = Field(default=0, ge=0, lt=2**31)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: PositiveInt = 1
    """For each job that runs a model."""
    processes: PositiveInt = 1
    """That share the training of each base model, with a GPU each if the device is one."""
    checkpoint_seconds: PositiveFloat = 120
    outdated_weights: Literal["retrain", "keep-base", "keep"] = "retrain"
    """What to do where the only change since a training is to the code."""
    data_root: Path = Path("data")
    mirror: str | None = None
    """A base URL that has every file to download. If it is set, no other place is asked."""
    checksums: dict[str, str | None] = Field(default_factory=dict)
    """Replace the recorded checksums of files, by their paths. None checks nothing."""
    imgaug_python: Path | None = None
    """The interpreter of an environment that has the extra `imgaug`."""
    benchmarks: dict[Name, Benchmark] = Field(min_length=1)

    @field_validator("name", "data_root", mode="before")
    @classmethod
    def _keep_as_text(cls, given: Any) -> Any:
        return str(given) if type(given) is int else given

    @field_validator("mirror")
    @classmethod
    def _check_mirror(cls, mirror: str | None) -> str | None:
        if mirror is not None and not re.fullmatch(r"https?://[^/\s]\S*", mirror):
            raise ValueError(f"'{mirror}' is not an address that starts with https:// or http://")
        return mirror

    @field_validator("checksums")
    @classmethod
    def _check_checksums(cls, given: dict[str, str | None]) -> dict[str, str | None]:
        for path, check in given.items():
            if check is not None and not CHECK.fullmatch(check.lower()):
                raise ValueError(f"'{path}' takes sha256:HEX, md5:HEX, size:BYTES or null")
        return {path: check and check.lower() for path, check in given.items()}

    @field_validator("name")
    @classmethod
    def _refuse_cache(cls, name: str) -> str:
        if name.lower() == "cache":
            raise ValueError("results/cache is shared by all experiments; choose another name")
        return name

    @model_validator(mode="after")
    def _check_batches_divide(self) -> Self:
        for name, benchmark in self.benchmarks.items():
            for model in benchmark.models.values():
                base = None if model.weights else model.base or benchmark.base
                if base and (base.batch_size % self.processes or base.batch_size == self.processes):
                    raise ValueError(
                        f"benchmarks.{name}: {self.processes} processes cannot share a base "
                        f"batch_size of {base.batch_size}; each needs an equal share, of 2 or more"
                    )
        return self


def read_config(config: Mapping[str, Any], origin: str) -> Experiment:
    try:
        return Experiment.model_validate(dict(config))
    except ValidationError as error:
        faults = dict.fromkeys(_explain(fault) for fault in error.errors())
        raise InputError("\n".join(f"{origin}: {fault}" for fault in faults)) from None


def _explain(fault: ErrorDetails) -> str:
    place = ".".join(str(key) for key in fault["loc"] if key != "[key]")
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        cause = "this key is required"
    elif fault["type"] == "literal_error":
        valid = re.findall(r"[\w-]+", fault["ctx"]["expected"].replace(" or ", " "))
        quoted = fault["input"] in valid
        hint = "write it without quotes" if quoted else nearest(fault["input"], valid)
        cause = f"{fault['input']!r} is not valid; {hint}"
    elif fault["type"] in ("model_type", "dict_type"):
        cause = f"expected keys with values, not {fault['input']!r}"
    elif fault["type"] != "value_error":
        cause = f"{cause[0].lower()}{cause[1:]} (given: {fault['input']!r})"
    return f"{place}: {cause}" if place else cause
