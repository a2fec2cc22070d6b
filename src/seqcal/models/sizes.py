"""The sizes in which a published model can be built."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from seqcal.errors import InputError, nearest

Size = Literal["published", "reduced"]
Shape = TypeVar("Shape")


def shape_of(size: Size, shapes: Mapping[Size, Shape]) -> Shape:
    """A size may come from a model's file, which no config has checked."""
    if not isinstance(size, str) or size not in shapes:
        raise InputError(f"unknown size '{size}'; {nearest(size, shapes)}")
    return shapes[size]
