"""How the commands print: figures in percent, and users' text shown but never obeyed."""

import json
import math
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from seqcal.report.formats import printable

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.metrics import Estimate


def shown(text: str) -> str:
    """Spell out what a terminal would obey, hide or fail to encode."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def row_name(value: str) -> str:
    return shown(value) or "(empty)"


def say(*parts: "str | Table") -> None:
    """Print each part on lines of its own."""
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        if isinstance(part, str):
            console.print(shown(part), soft_wrap=True)
        else:
            console.print(part)


def note(notes: Iterable[str], kind: str = "note") -> None:
    for text in notes:
        print(f"{kind}: {shown(text)}", file=sys.stderr)


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def table(subject: str, *figures: str) -> "Table":
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    made.add_column(shown(subject), overflow="fold")
    for heading in figures:
        made.add_column(heading, justify="right", no_wrap=True)
    return made


def figure(value: float, *, percent: bool = True) -> str:
    if math.isnan(value):
        return "n/a"
    return f"{100 * value:.2f}" if percent else f"{value:.4f}"


def interval(estimate: "Estimate", *, percent: bool = True) -> str:
    if math.isnan(estimate.low):
        return ""
    low, high = (figure(end, percent=percent) for end in (estimate.low, estimate.high))
    return f"{low}{' to ' if estimate.low < 0 else '-'}{high}"


def stacked(estimate: "Estimate") -> str:
    return f"{figure(estimate.value)}\n({interval(estimate)})"
