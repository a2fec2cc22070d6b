"""Line charts, as small panels on shared scales: many methods in one would be a tangle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from seqcal.auditing.decisions import Estimate
from seqcal.report.plots import Axis, axis_over
from seqcal.study.rows import Row


@dataclass(frozen=True)
class Point:
    x: float
    y: Estimate
    ringed: bool = False


@dataclass(frozen=True)
class Line:
    """A `reference` has no dots, and a `floor` is the shaded area below the line."""

    method: str
    points: Sequence[Point]
    style: Literal["filled", "open", "dotted", "reference", "floor"] = "filled"


@dataclass(frozen=True)
class Panel:
    method: str
    lines: Sequence[Line]
    note: str = ""


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    x: Axis
    y: Axis


def chart(panels: Sequence[Panel], x: Axis, *, from_zero: bool = True) -> Chart:
    heights = (point.y for panel in panels for line in panel.lines for point in line.points)
    return Chart(panels, x, axis_over(heights, from_zero=from_zero))


def points(rows: Iterable[Row], x: str, y: str = "value") -> list[Point]:
    """The rows that have both columns, from left to right."""
    found = []
    for row in rows:
        if row[x] is not None and row[y] is not None:
            height = Estimate(row[y], row.get("low"), row.get("high"))
            found.append(Point(float(row[x]), height, ringed=row.get("chosen", False)))
    return sorted(found, key=lambda point: point.x)
