"""Entity spans from IOB and IOBES tags."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from seqcal.errors import InputError

OUTSIDE = "O"
# BILOU's last and unit are IOBES's end and single.
ROLES = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S"}


class Span(NamedTuple):
    """The entity is `words[start:stop]`."""

    field: str
    start: int
    stop: int


def tagged_spans(tags: Sequence[str]) -> list[Span]:
    """An I or E tag continues a B or I tag of its field, and any other but O starts an entity.

    This is conlleval's rule, so an ill-formed sequence loses no tagged word.
    """
    spans: list[Span] = []
    is_open = False
    for at, tag in enumerate(tags):
        role, field = parsed(tag)
        if is_open and role in "IE" and field == spans[-1].field:
            spans[-1] = spans[-1]._replace(stop=at + 1)
        elif role != OUTSIDE:
            spans.append(Span(field, at, at + 1))
        is_open = role in "BI"
    return spans


@lru_cache(maxsize=4096)
def parsed(tag: str) -> tuple[str, str]:
    """Its role in a span, and its field."""
    if tag == OUTSIDE:
        return OUTSIDE, ""
    prefix, _, field = str(tag).partition("-")
    if prefix not in ROLES or not field:
        raise InputError(
            f"'{tag}' is not a tag. Write O, or B-, I-, E- or S- before a field's name"
        )
    return ROLES[prefix], field
