"""One benchmark's part of a config: its data, models, methods and analyses."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from seqcal import chinese
from seqcal.calibrators.decoding import Decoding
from seqcal.catalog import MODELS, Catalog
from seqcal.data.media import MediumName
from seqcal.errors import nearest
from seqcal.names import BASE, CLEAN, CONTROL, RECOMMENDED, SCALED, UNCALIBRATED
from seqcal.pipeline.analyses import Analyses, Level
from seqcal.pipeline.parts import NAMED, Calibrator, Corruption, Method, Name, Names, Part, Reader
from seqcal.settings import Settings
from seqcal.text import ENGLISH
from seqcal.training.schedule import Schedule

CHOSEN = "chosen"
"""A further seed's setting, which is not known when the run is planned."""
MOST_CHARACTERS = 8000

Methods = Annotated[dict[Name, Method], NAMED, Field(default_factory=dict)]
Readers = Annotated[
    list[Reader],
    BeforeValidator(lambda given: [given] if isinstance(given, dict) else given),
    Field(min_length=1),
]


class Run(NamedTuple):
    method: str
    repeat: int = 0
    """0 searches the grid. Each further one trains the chosen setting with the next seed."""

    def __str__(self) -> str:
        return f"{self.method}@{self.repeat}" if self.repeat else self.method

    @classmethod
    def parse(cls, text: str) -> Self:
        method, _, repeat = text.partition("@")
        return cls(method, int(repeat or 0))


class Model(Part):
    catalog: ClassVar[Catalog] = MODELS

    weights: Path | None = None
    """Stands in for training a base model."""
    base: Schedule | None = None
    """Replaces the benchmark's."""
    methods: Methods
    """Join the benchmark's, or replace those of the same name."""
    skip: Names = ()
    """The benchmark's methods to leave out."""


class Data(Settings):
    train: Readers
    validation: Readers
    test: Readers

    @property
    def medium(self) -> MediumName:
        return self.test[0].source.medium

    @model_validator(mode="after")
    def _refuse_mixed_media(self) -> Self:
        for reader in (*self.train, *self.validation, *self.test):
            if reader.source.medium != self.medium:
                raise ValueError(
                    f"'{reader.use}' reads {reader.source.medium} files, and "
                    f"'{self.test[0].use}' {self.medium} files; make them two benchmarks"
                )
        return self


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

    @property
    def counts(self) -> dict[str, int]:
        both = self.perception + self.semantic
        return {"perception": self.perception, "semantic": self.semantic, "random": both}


class Benchmark(Decoding):
    data: Data
    language: Literal["english", "chinese"] = "english"
    """Whose rule labels are compared by, and whose alphabet is the default."""
    characters: int | None = Field(default=None, ge=1, le=MOST_CHARACTERS)
    """How many of the commonest Chinese characters the default alphabet has."""
    symbols: str = Field(default="", min_length=1, max_length=32_000, validate_default=True)
    max_length: PositiveInt = 25
    models: Annotated[dict[Name, Model], NAMED, Field(min_length=1)]
    base: Schedule | None = None
    finetune: Schedule
    methods: Methods
    seeds: PositiveInt = 1
    mining: Mining = Mining()
    calibrators: Annotated[dict[Name, Calibrator], NAMED] = Field(
        default={RECOMMENDED: {"methods": [CONTROL, "pssr"]}, SCALED: None},
        validate_default=True,
    )
    public_labels: bool = False
    """Whether a model's folder may give the training labels away. Rendered ones always may."""
    max_error: float = Field(default=0.05, gt=0, lt=1)
    """Among the results that skip review, with probability `level`."""
    level: float = Field(default=0.95, gt=0, lt=1)
    corruptions: Annotated[dict[Name, Corruption], NAMED, Field(default_factory=dict)]
    severity: Literal["mixed", Level] = "mixed"
    analyses: Analyses = Analyses()

    def methods_of(self, model: str) -> dict[str, Method]:
        own = self.models[model]
        return {name: m for name, m in self.methods.items() if name not in own.skip} | own.methods

    def calibrators_of(self, method: str) -> dict[str, Calibrator]:
        every = self.calibrators.items()
        return {name: c for name, c in every if c.methods is None or method in c.methods}

    def with_recipe(self, model: str) -> list[str]:
        """The methods that get the calibrator `recommended`."""
        return [
            method
            for method in (BASE, *self.methods_of(model))
            if any(each.use == RECOMMENDED for each in self.calibrators_of(method).values())
        ]

    def twin_of(self, model: str) -> str | None:
        """The model that would train the very same base, if there is one."""
        own = self.models[model]
        wanted = own.entry.twin, own.options, own.base, None
        alike = (
            n for n, m in self.models.items() if (m.use, m.options, m.base, m.weights) == wanted
        )
        return None if own.weights else next(alike, None)

    def runs_of(self, model: str) -> list[Run]:
        seeds = {
            name: method.seeds or self.seeds for name, method in self.methods_of(model).items()
        }
        return [Run(BASE), *(Run(name, n) for name, count in seeds.items() for n in range(count))]

    def grid_of(self, model: str, run: Run) -> dict[str, dict[str, Any]]:
        """The options of each setting that a run trains, by the name of its folder."""
        if run.method == BASE or run.repeat:
            return {CHOSEN if run.repeat else BASE: {}}
        return self.methods_of(model)[run.method].settings

    def on_severity_curve(self, model: str) -> list[str]:
        curve, methods = self.analyses.severity, self.methods_of(model)
        if curve is None:
            return []
        own = [name for name, method in methods.items() if "own" in method.entry.tags]
        every = [BASE, *methods]
        return [name for name in every if name in (*(curve.methods or every), *own)]

    def uncertainty_runs(self, model: str) -> list[Run]:
        if (wanted := self.analyses.uncertainty) is None:
            return []
        return [r for r in self.runs_of(model) if not wanted.methods or r.method in wanted.methods]

    @property
    def miner(self) -> str | None:
        ctc = (name for name, model in self.models.items() if "ctc" in model.entry.tags)
        return self.mining.model or next(ctc, None)

    @property
    def has_gallery(self) -> bool:
        wanted, rendered = self.analyses.gallery, all(r.source.synthetic for r in self.data.test)
        return self.data.medium == "image" and (rendered if wanted is None else wanted)

    @property
    def has_language_model(self) -> bool:
        methods = [each for model in self.models for each in self.methods_of(model).values()]
        mines = self.mining.semantic and any("semantic" in each.needs for each in methods)
        return bool(mines or self.analyses.perplexity)

    @property
    def label_rule(self) -> str | None:
        """By name, so that only the stores that use it depend on its code."""
        return "seqcal.chinese:fold" if self.language == "chinese" else None

    @field_validator("symbols", mode="before")
    @classmethod
    def _default_symbols(cls, symbols: object, info: ValidationInfo) -> object:
        is_chinese, characters = info.data.get("language") == "chinese", info.data.get("characters")
        if characters and (symbols or not is_chinese):
            raise ValueError("'characters' sizes the default alphabet of 'language: chinese'")
        if symbols != "":
            return symbols
        return chinese.symbols(characters or MOST_CHARACTERS) if is_chinese else ENGLISH

    @field_validator("symbols")
    @classmethod
    def _refuse_repeats(cls, symbols: str) -> str:
        if len(set(symbols)) < len(symbols):
            raise ValueError(f"'{max(symbols, key=symbols.count)}' is listed twice")
        return symbols

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        methods = [name for model in self.models for name in self.methods_of(model)]
        taken = {BASE: methods, CLEAN: [*self.corruptions], UNCALIBRATED: [*self.calibrators]}
        for name, names in taken.items():
            if name in names:
                raise ValueError(f"the results always include '{name}'; remove it, or rename it")
        for name, model in self.models.items():
            _check_known(f"models.{name}.skip", model.skip, list(self.methods))
        if "calibrators" in self.model_fields_set:  # the default's methods need not be here
            for name, each in self.calibrators.items():
                _check_known(f"calibrators.{name}.methods", each.methods or (), [BASE, *methods])
        if curve := self.analyses.severity:
            _check_known("analyses.severity.methods", curve.methods or (), [BASE, *methods])
            if not self.corruptions:
                raise ValueError("analyses.severity: there are no corruptions to vary")
        if wanted := self.analyses.uncertainty:
            _check_known("analyses.uncertainty.methods", wanted.methods or (), [BASE, *methods])
            _check_known(
                "analyses.uncertainty.corruptions", wanted.corruptions, [*self.corruptions]
            )
        if self.mining.model:
            _check_known("mining.model", (self.mining.model,), list(self.models))
        return self

    @model_validator(mode="after")
    def _check_models(self) -> Self:
        for name, model in self.models.items():
            if not (model.weights or model.base or self.base):
                raise ValueError(f"models.{name}: give its 'weights', or a 'base' to train them")
            self._check_medium(f"models.{name}", model)
            per_token = [n for n, m in self.methods_of(name).items() if "per-token" in m.entry.tags]
            if per_token and "ctc" in model.entry.tags:
                raise ValueError(
                    f"models.{name}: there is no CTC form of {', '.join(per_token)}, since CTC "
                    f"gives no token a probability of its own; add 'skip: [{', '.join(per_token)}]'"
                )
        for name, corruption in self.corruptions.items():
            self._check_medium(f"corruptions.{name}", corruption)
        return self

    def _check_medium(self, place: str, part: Part) -> None:
        medium = "audio" if "audio" in part.entry.tags else "image"
        if medium != self.data.medium and "own" not in part.entry.tags:
            raise ValueError(f"{place}: it is for {medium} data, and this is {self.data.medium}")

    @model_validator(mode="after")
    def _check_mining(self) -> Self:
        counts, miner = self.mining.counts, self.models.get(self.miner or "")
        for name, method in (m for model in self.models for m in self.methods_of(model).items()):
            lists = [kind for kind in method.needs if kind in counts]
            if lists and not any(counts[kind] for kind in lists):
                raise ValueError(f"mining: '{name}' needs {' or '.join(lists)} strings, and gets 0")
            mines = "perception" in lists and self.mining.perception
            if mines and not (miner and {"ctc", "own"} & miner.entry.tags):
                raise ValueError(
                    "mining.model: perception strings need a CTC model among the models; "
                    "name one here, or set mining.perception to 0"
                )
        return self


def _check_known(place: str, names: tuple[str, ...], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{place}: '{name}' is not listed; {nearest(name, known)}")
