"""An experiment's config, checked whole before any job starts."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from seqcal.catalog import CALIBRATORS, CORRUPTIONS, MODELS, Catalog
from seqcal.errors import InputError, nearest
from seqcal.pipeline.parts import NAMED, Method, Name, Part, Reader
from seqcal.settings import Settings
from seqcal.text import ENGLISH
from seqcal.training.schedule import Schedule

BASE = "base"
CLEAN = "clean"

Methods = Annotated[dict[Name, Method], NAMED]
Readers = Annotated[
    list[Reader],
    BeforeValidator(lambda given: [given] if isinstance(given, dict) else given),
    Field(min_length=1),
]


class Model(Part):
    """`base` and `methods` replace the benchmark's for this model."""

    catalog: ClassVar[Catalog] = MODELS

    base: Schedule | None = None
    methods: Methods | None = None


class Bare(Part):
    """A part without options."""

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        for key in options:
            raise ValueError(f"unknown key '{key}'; {nearest(key, ['use'])}")
        return options


class Corruption(Bare):
    catalog: ClassVar[Catalog] = CORRUPTIONS


class Calibrator(Bare):
    catalog: ClassVar[Catalog] = CALIBRATORS


class Data(Settings):
    train: Readers
    validation: Readers
    test: Readers


class LanguageModel(Settings):
    width: PositiveInt = Field(default=128, multiple_of=32)
    layers: PositiveInt = 2
    training: Schedule = Schedule(samples=300_000, batch_size=128)


class Mining(Settings):
    model: str | None = None
    """The CTC model whose base weights give perception strings. By default, the first."""
    perception: NonNegativeInt = 5
    semantic: NonNegativeInt = 5
    language_model: LanguageModel = LanguageModel()


class Benchmark(Settings):
    data: Data
    symbols: str = Field(default=ENGLISH, min_length=1, max_length=32_000)
    max_length: PositiveInt = 25
    models: Annotated[dict[Name, Model], NAMED, Field(min_length=1)]
    base: Schedule
    finetune: Schedule
    methods: Methods = Field(default_factory=dict)
    mining: Mining = Mining()
    calibrators: Annotated[dict[Name, Calibrator], NAMED] = Field(
        default=["temperature"], validate_default=True
    )
    corruptions: Annotated[dict[Name, Corruption], NAMED] = Field(default_factory=dict)
    severity: Literal["mixed", 1, 2, 3, 4, 5] = "mixed"
    end_token: bool = True
    """Whether an attention model's confidence includes that of ending where it did."""

    def methods_of(self, model: str) -> dict[str, Method]:
        own = self.models[model].methods
        return self.methods if own is None else own

    @property
    def miner(self) -> str | None:
        ctc = (name for name, model in self.models.items() if "ctc" in model.entry.tags)
        return self.mining.model or next(ctc, None)

    @field_validator("symbols")
    @classmethod
    def _refuse_repeats(cls, symbols: str) -> str:
        if len(set(symbols)) < len(symbols):
            raise ValueError(f"'{max(symbols, key=symbols.count)}' is listed twice")
        return symbols

    @model_validator(mode="after")
    def _refuse_reserved_names(self) -> Self:
        methods = [name for model in self.models for name in self.methods_of(model)]
        taken = {BASE: methods, CLEAN: list(self.corruptions), "none": list(self.calibrators)}
        for name, names in taken.items():
            if name in names:
                raise ValueError(f"the results always include '{name}'; remove it, or rename it")
        return self

    @model_validator(mode="after")
    def _check_mining(self) -> Self:
        miner = self.miner
        if miner is not None and miner not in self.models:
            raise ValueError(f"mining.model: no model is '{miner}'; {nearest(miner, self.models)}")
        if not any(m.needs_mining for name in self.models for m in self.methods_of(name).values()):
            return self
        if not self.mining.perception + self.mining.semantic:
            raise ValueError("mining: perception and semantic are both 0, which leaves no strings")
        model = self.models[miner] if miner else None
        if self.mining.perception and not (model and {"ctc", "own"} & model.entry.tags):
            raise ValueError(
                "mining.model: perception strings need a CTC model among the models; "
                "add one, or set mining.perception to 0"
            )
        return self


class Experiment(Settings):
    name: Name
    seed: int = Field(default=0, ge=0, lt=2**32)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: PositiveInt = 1
    """For each job that runs a model."""
    data_root: Path = Path("data")
    benchmarks: dict[Name, Benchmark] = Field(min_length=1)

    @field_validator("name")
    @classmethod
    def _refuse_cache(cls, name: str) -> str:
        if name.lower() == "cache":
            raise ValueError("results/cache is shared by all experiments; choose another name")
        return name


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
        valid = re.findall(r"\w+", fault["ctx"]["expected"].replace(" or ", " "))
        cause = f"{fault['input']!r} is not valid; {nearest(fault['input'], valid)}"
    elif fault["type"] in ("model_type", "dict_type"):
        cause = f"expected keys with values, not {fault['input']!r}"
    elif fault["type"] != "value_error":
        cause = f"{cause[0].lower()}{cause[1:]} (given: {fault['input']!r})"
    return f"{place}: {cause}" if place else cause
