"""How a config names a reader, model, method, corruption or calibrator."""

from itertools import product
from typing import Annotated, Any, ClassVar
from urllib.parse import quote

from pydantic import AfterValidator, BeforeValidator, PositiveInt, create_model, model_validator

from seqcal.catalog import CALIBRATORS, CORRUPTIONS, METHODS, READERS, Catalog, Entry
from seqcal.data.source import Source
from seqcal.errors import nearest
from seqcal.pipeline.fingerprint import locate
from seqcal.settings import Settings

DEFAULT_SETTING = "default"


def _check_name(name: str) -> str:
    if ":" in name:
        raise ValueError(f"give '{name}' a plain name, with 'use: {name}' under it")
    if not (name[:1].isalnum() and all(char.isalnum() or char in "-_." for char in name)):
        raise ValueError(f"'{name}' names a folder, so it takes letters, digits, '-', '_' and '.'")
    return name


Name = Annotated[str, AfterValidator(_check_name)]


def _name_parts(given: Any) -> Any:
    """A part uses the entry of its own name, unless it says otherwise. A list holds only names."""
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
        module = cls.catalog[use].target.partition(":")[0]
        if locate(module) is None:
            raise ValueError(f"cannot find the module '{module}', here or on Python's path")
        own = cls.model_fields.keys() - {"options"}
        options = {key: value for key, value in given.items() if key not in own}
        fields = {key: value for key, value in given.items() if key in own}
        return fields | {"options": cls._checked(use, options)}

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        types = cls.catalog[use].options
        if types is None:
            return options
        # The part's own keys are listed too, so that a misspelt one is met with the right hint.
        known = dict.fromkeys(cls.model_fields.keys() - {"options"}, Any) | dict(types)
        fields: dict[str, Any] = {name: (kind, None) for name, kind in known.items()}
        checked = create_model(use, __base__=Settings, **fields).model_validate(options)
        return checked.model_dump(exclude_unset=True)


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


class Reader(Part):
    catalog: ClassVar[Catalog] = READERS

    @classmethod
    def _checked(cls, use: str, options: dict[str, Any]) -> dict[str, Any]:
        READERS.load_subclass(use, Source).model_validate(options)
        return options

    @property
    def source(self) -> Source:
        return READERS.load(self.use).model_validate(self.options)


class Method(Part):
    """Each option holds the values to try."""

    catalog: ClassVar[Catalog] = METHODS

    seeds: PositiveInt | None = None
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
        own = self.mined and "own" in self.entry.tags
        return METHODS["pssr"].needs if own else self.entry.needs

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
