"""Lets several commands take one set of options, declared once as a dataclass."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any


def spread_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a dataclass parameter, and give the command the dataclass."""
    declared = signature(command).parameters.values()
    bundles: dict[str, Any] = {p.name: p.annotation for p in declared if is_dataclass(p.annotation)}
    spread = [
        parameter.replace(kind=Parameter.KEYWORD_ONLY)
        for each in declared
        for parameter in (
            signature(each.annotation).parameters.values() if each.name in bundles else [each]
        )
    ]

    @wraps(command)
    def gather(**given: Any) -> None:
        for name, bundle in bundles.items():
            given[name] = bundle(**{field.name: given.pop(field.name) for field in fields(bundle)})
        command(**given)

    gather.__signature__ = Signature(spread)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return gather
