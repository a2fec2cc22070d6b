"""The chart of risk against coverage, for the report and the audit page."""

from collections.abc import Sequence
from dataclasses import replace

from seqcal.auditing.decisions import Estimate, RiskCurve
from seqcal.report.charts import Chart, Line, Panel, Point, chart
from seqcal.report.plots import Axis

_COVERAGE = Axis([0, 25, 50, 75, 100])


def risk_chart(curves: Sequence[RiskCurve], max_error: float) -> Chart:
    """A panel for each curve, with the area of errors up to `max_error` shaded."""

    def line(points: Sequence[tuple[float, float]]) -> list[Point]:
        return [Point(100 * coverage, Estimate(risk)) for coverage, risk in points]

    def mark(curve: RiskCurve) -> list[Point]:
        if (certified := curve.certified) is None:
            return []
        closest = min(line(curve.points), key=lambda point: abs(point.x - 100 * certified))
        return [replace(closest, ringed=True)]

    panels = [
        Panel(
            curve.name,
            [
                Line(curve.name, line([(0, max_error), (1, max_error)]), "floor"),
                Line(curve.name, line(curve.before), "reference"),
                Line(curve.name, line(curve.points)),
                Line(curve.name, mark(curve)),
            ],
            curve.note,
        )
        for curve in curves
    ]
    return chart(panels, _COVERAGE)
