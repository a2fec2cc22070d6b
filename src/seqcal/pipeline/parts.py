"""How a config names a reader, model, method, corruption or calibrator."""

import re
from functools import cached_property
from itertools import product
from typing import Annotated, Any, ClassVar, Self
from urllib.parse import quote

from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from seqcal.catalog import CALIBRATORS, CORRUPTIONS, METHODS, READERS, Catalog, Entry
from seqcal.data.source import Source
from seqcal.errors import nearest
from seqcal.pipeline.fingerprint import defined_names, locate
from seqcal.settings import Settings

DEFAULT_SETTING = "default"


def _check_name(name: str) -> str:
    if ":" in name:
        raise ValueError(f"give '{name}' a plain name, with 'use: {name}' under it")
    if not (name[:1].isalnum() and all(char.isalnum() or char in "-_." for char in name)):
        raise ValueError(f"'{name}' names a folder, so it takes letters, digits, '-', '_' and '.'")
    return name


Name = Annotated[str, AfterValidator(_check_name)]


def as_list(given: Any) -> Any:
    """One name needs no brackets."""
    return [given] if isinstance(given, str) else given


Names = Annotated[tuple[str, ...], BeforeValidator(as_list)]


def _name_parts(given: Any) -> Any:
    """A part uses the entry of its own name, unless it says otherwise. A list holds only names."""
    given = as_list(given)
    if isinstance(given, list) and all(isinstance(name, str) for name in given):
        given = dict.fromkeys(given)
    if not isinstance(given, dict):
        return {} if given is None else given
    return {
        name: {"use": name, **(keys or {})} if isinstance(keys, dict | None) else keys
        for name, keys in given.items()
    }


NAMED = BeforeValidator(_name_parts)


class Part(Settings):
    """Keys other than a subclass's own fields are options for the implementation."""

    catalog: ClassVar[Catalog]

    use: str
    options: dict[str, Any]

    @property
    def entry(self) -> Entry:
        return self.catalog[self.use]

    @model_validator(mode="before")
    @classmethod
    def _gather_options(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if not isinstance(use := given.get("use"), str):
            raise ValueError(f"say which {cls.catalog.kind} to 'use'")
        if "own" in cls.catalog[use].tags:
            _check_target(use)
        own = cls.model_fields.keys() - {"options"}
        options = {key: value for key, value in given.items() if key not in own}
        fields = {key: value for key, value in given.items() if key in own}
        return fields | {"options": cls._checked(use, options)}

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        types = cls.catalog[use].options
        if types is None:
            return {option: _as_number(value) for option, value in options.items()}
        # The part's own keys are listed too, so that a misspelt one is met with the right hint.
        known = dict.fromkeys(cls.model_fields.keys() - {"options"}, Any) | dict(types)
        fields: dict[str, Any] = {name: (kind, None) for name, kind in known.items()}
        checked = create_model(use, __base__=Settings, **fields).model_validate(options)
        return checked.model_dump(exclude_unset=True)


def _check_target(target: str) -> None:
    module, _, member = target.partition(":")
    if (path := locate(module)) is None:
        raise ValueError(f"cannot find the module '{module}', here or on Python's path")
    name, defined = member.partition(".")[0], defined_names(path)
    if defined is not None and name not in defined:
        raise ValueError(f"{path.name} defines no '{name}'; {nearest(name, sorted(defined))}")


def _as_number(value: Any) -> Any:
    """YAML takes 1e-3 for text."""
    exponent = isinstance(value, str) and re.fullmatch(r"[-+]?\d+\.?\d*[eE][-+]?\d+", value)
    return float(value) if exponent else value


class Bare(Part):
    """A part without options."""

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        for key in options:
            known = sorted(cls.model_fields.keys() - {"options"})
            raise ValueError(f"unknown key '{key}'; {nearest(key, known)}")
        return options


class Corruption(Bare):
    catalog: ClassVar[Catalog] = CORRUPTIONS


class Calibrator(Bare):
    catalog: ClassVar[Catalog] = CALIBRATORS

    methods: Names | None = None
    """Those that it is fitted for. None: all."""


class Reader(Part):
    catalog: ClassVar[Catalog] = READERS

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        READERS.load_subclass(use, Source).model_validate(options)
        return options

    @cached_property
    def source(self) -> Source:
        return READERS.load(self.use).model_validate(self.options)


class Method(Part):
    """Each option holds the values to try."""

    catalog: ClassVar[Catalog] = METHODS

    seeds: int | None = Field(default=None, ge=1, strict=True)
    """Replaces the benchmark's."""
    mined: bool = False
    """Whether a loss of your own takes PSSR's strings as its third argument."""

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        grid = {}
        for option, given in {**METHODS[use].grid, **options}.items():
            if given == []:
                raise ValueError(f"'{option}' lists no value to try")
            values = given if isinstance(given, list) else [given]
            grid[option] = [super(Method, cls)._checked(use, {option: v})[option] for v in values]
        return grid

    @property
    def needs(self) -> tuple[str, ...]:
        return METHODS["pssr"].needs if self.mined else self.entry.needs

    @model_validator(mode="after")
    def _refuse_mined_built_in(self) -> Self:
        if self.mined and "own" not in self.entry.tags:
            raise ValueError("'mined' is only for a loss of your own")
        return self

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """Each point of the grid, by the name of its folder."""
        names = sorted(self.options)
        points = product(*(self.options[name] for name in names))
        settings = [dict(zip(names, values, strict=True)) for values in points]
        return {_folder_name(setting): setting for setting in settings}


def _folder_name(setting: dict[str, Any]) -> str:
    pairs = (quote(f"{option}={value}", safe="=") for option, value in setting.items())
    return "+".join(pairs) or DEFAULT_SETTING
