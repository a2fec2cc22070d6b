"""The analyses that a benchmark's config can ask for."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from seqcal.pipeline.parts import Names
from seqcal.settings import Settings

# A key with nothing after it asks for the defaults, as it does for a method.
BARE_KEY = BeforeValidator(lambda given: {} if given is None else given)

Level = Literal[1, 2, 3, 4, 5]


class SeverityCurve(Settings):
    levels: tuple[Level, ...] = Field(default=(1, 2, 3, 4, 5), min_length=1)
    methods: Names | None = Field(default=None, min_length=1)
    """By default, all. Losses of your own are always included."""


class Uncertainty(Settings):
    methods: Names | None = Field(default=None, min_length=1)
    """By default, all."""
    passes: int = Field(default=16, ge=2, le=1000)
    """Of Monte Carlo dropout."""
    corruptions: Names = ()
    """Those to judge it under, besides the clean data."""


class Mix(Settings):
    easy: str
    hard: str

    @model_validator(mode="after")
    def _refuse_one_set(self) -> Self:
        if self.easy == self.hard:
            raise ValueError(f"'{self.easy}' cannot be both the easy set and the hard one")
        return self


class Analyses(Settings):
    severity: Annotated[SeverityCurve | None, BARE_KEY] = None
    uncertainty: Annotated[Uncertainty | None, BARE_KEY] = None
    confusions: bool = False
    perplexity: bool = False
    gallery: bool | None = None
    """Whether the report holds test images. By default only rendered ones, free to share."""
    mix: Mix | None = None
    published: Literal["english", "chinese", "aishell1"] | None = None
