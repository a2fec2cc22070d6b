"""Predicted entities against their references: what is right, and what no review would see."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seqcal.documents.tags import Span


class Tally(NamedTuple):
    """The entities of one field."""

    predicted: int
    right: int
    references: int
    missed: int
    """References that no predicted entity overlaps."""


def overlapping(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    """Those of some spans, in order and apart, that share a word with another."""
    first = bisect_right(spans, span.start, key=lambda each: each.stop)
    return spans[first : bisect_left(spans, span.stop, key=lambda each: each.start)]


def tallies(predicted: Sequence[list[Span]], wanted: Sequence[list[Span]]) -> dict[str, Tally]:
    counts: list[Counter[str]] = [Counter() for _ in Tally._fields]
    for ours, theirs in zip(predicted, wanted, strict=True):
        missed = [span for span in theirs if not overlapping(ours, span)]
        for count, spans in zip(counts, (ours, {*ours} & {*theirs}, theirs, missed), strict=True):
            count.update(span.field for span in spans)
    fields = sorted(set().union(*counts))
    return {field: Tally(*(count[field] for count in counts)) for field in fields}


def tally_notes(fields: dict[str, Tally]) -> Iterator[str]:
    whole = Tally(*map(sum, zip(*fields.values(), strict=True)))
    if whole.references:
        yield (
            f"accuracy here is precision. Of {whole.references:,} reference entities, "
            f"{whole.right:,} were found exactly: recall is {whole.right / whole.references:.2%}, "
            f"and F1 {2 * whole.right / (whole.references + whole.predicted):.2%}"
        )
    if whole.missed:
        each = (
            f"{name} {t.missed:,} of {t.references:,}" for name, t in fields.items() if t.missed
        )
        yield (
            f"nothing was predicted at {whole.missed:,} of the reference entities, so no "
            f"confidence flags them and no threshold protects against them: {', '.join(each)}"
        )
    if strange := [name for name, tally in fields.items() if not tally.references]:
        known = ", ".join(name for name, tally in fields.items() if tally.references) or "none"
        yield (
            f"no reference has the field {' or '.join(strange)}, so those entities are all wrong. "
            f"The references' fields are: {known}"
        )
