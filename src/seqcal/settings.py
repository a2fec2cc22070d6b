"""The base of every group of settings in a config."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from seqcal.errors import nearest


class Settings(BaseModel):
    """Immutable, and refuses an unknown key by name."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if given is None:  # a YAML key with nothing after it
            return {}
        for key, value in given.items() if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'; {nearest(key, cls.model_fields)}")
            if isinstance(value, bool) and cls.model_fields[key].annotation in (int, float):
                raise ValueError(f"'{key}' takes a number, not {str(value).lower()}")
        return given
