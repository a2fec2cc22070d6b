"""The sections that show the search for each method's setting, on validation data."""

import re
from collections import defaultdict

from seqcal.report.charts import Chart, Line, Panel, Point, chart, points
from seqcal.report.plots import Axis, spread_axis
from seqcal.report.study import Model, Scores, Study
from seqcal.report.tables import Table
from seqcal.report.views import View
from seqcal.study.rows import Row

_PSSR = re.compile(r"pssr(-|$)")
_ALPHA = re.compile(r"(?<!\S)alpha=(\d+\.?\d*(?:e[-+]?\d+)?)(?!\S)")


def alpha(study: Study) -> list[View]:
    views = []
    for model in study.models:
        if sweeps := _alpha_sweeps(model.sweeps):
            axis = spread_axis([row["alpha"] for rows in sweeps.values() for row in rows])
            charts = {name: _chart(model, sweeps, name, axis) for name in ("ece", "accuracy")}
            views.append({"model": model, "charts": charts})
    return views


def _alpha_sweeps(table: Table) -> dict[tuple[str, str], Table]:
    """The rows of PSSR and its ablations, by method and by the rest of the setting."""
    sweeps: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in table:
        if _PSSR.match(row["method"]) and (found := _ALPHA.search(row["setting"])):
            rest = " ".join(_ALPHA.sub("", row["setting"]).split())
            sweeps[row["method"], rest].append({**row, "alpha": float(found[1])})
    return {key: Table(table.path, rows) for key, rows in sweeps.items()}


def _chart(model: Model, sweeps: dict[tuple[str, str], Table], metric: str, axis: Axis) -> Chart:
    control = model.sweeps.estimate(method=model.control, chosen=True, split="fit", metric=metric)
    level = [Point(x, control) for x in (axis.ticks[0], axis.ticks[-1])] if control else []
    panels = []
    for (method, rest), rows in sweeps.items():
        floor = points(rows.where(split="fit", metric=f"{metric}_floor"), "alpha")
        lines = [
            Line(method, floor, "floor"),
            Line(model.control, level, "reference"),
            Line(method, points(rows.where(split="fit", metric=metric), "alpha")),
        ]
        panels.append(Panel(method, lines, rest))
    return chart(panels, axis, from_zero=metric == "ece")


def settings(study: Study) -> list[View]:
    return [
        {"model": model, "grids": {m: _grid(model, m) for m in model.sweeps.distinct("method")}}
        for model in study.models
        if model.sweeps
    ]


def _grid(model: Model, method: str) -> list[View]:
    candidates = []
    for setting in model.sweeps.where(method=method).distinct("setting"):
        rows = model.sweeps.where(method=method, setting=setting)
        candidates.append(
            {
                "method": method,
                "setting": setting,
                "chosen": bool(rows.where(chosen=True)),
                "on_edge": bool(rows.where(chosen=True, on_edge=True)),
                "fit": Scores(method, rows.where(split="fit")),
                "check": Scores(method, rows.where(split="check")),
            }
        )
    return candidates
