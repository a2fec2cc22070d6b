"""The sections that follow calibration as the input gets harder."""

from seqcal.names import CLEAN, POOL, UNCALIBRATED
from seqcal.report.charts import Chart, Line, Panel, chart, points
from seqcal.report.formats import decimal
from seqcal.report.plots import Axis, spread_axis
from seqcal.report.study import Model, Study
from seqcal.report.tables import Table
from seqcal.report.views import View

_SEVERITIES = range(6)
_PERCENT = Axis([0, 25, 50, 75, 100])


def severity(study: Study) -> list[View]:
    views = []
    for model in study.models:
        rows = model.summary.where(calibrator=UNCALIBRATED, dataset=POOL)
        rows = rows.having("severity", [str(level) for level in _SEVERITIES])
        curves = {
            name: _against_control(model, curve, "severity", Axis(_SEVERITIES))
            for name in rows.distinct("condition")
            if name != CLEAN and (curve := _severity_curve(rows, name))
        }
        if curves:
            views.append({"model": model, "curves": curves})
    return views


def _severity_curve(rows: Table, corruption: str) -> Table:
    corrupted = rows.where(condition=corruption)
    methods = [
        method
        for method in corrupted.distinct("method")
        if len(corrupted.where(method=method).distinct("severity")) > 1
    ]
    return rows.having("condition", (CLEAN, corruption)).having("method", methods)


def mix(study: Study) -> list[View]:
    views = []
    for model in study.models:
        for easy, hard in dict.fromkeys((row["easy"], row["hard"]) for row in model.mix):
            pair = model.mix.where(easy=easy, hard=hard)
            rows = Table(pair.path, [{**row, "percent": 100 * row["share"]} for row in pair])
            charts = _against_control(model, rows, "percent", _PERCENT)
            n = max(rows.distinct("n"))
            views.append({"model": model, "easy": easy, "hard": hard, "n": n, "charts": charts})
    return views


def _against_control(model: Model, rows: Table, x: str, axis: Axis) -> dict[str, Chart]:
    """Charts of ECE and of accuracy: a panel for each method, with the control behind it."""

    def panel(method: str, metric: str) -> Panel:
        def curve(of: str, name: str) -> Table:
            return rows.where(method=of, metric=name)

        lines = [Line(method, points(curve(method, f"{metric}_floor"), x), "floor")]
        if method != model.control:
            lines.append(Line(model.control, points(curve(model.control, metric), x), "reference"))
        return Panel(method, [*lines, Line(method, points(curve(method, metric), x))])

    return {
        metric: chart([panel(method, metric) for method in rows.distinct("method")], axis)
        for metric in ("ece", "accuracy")
    }


def perplexity(study: Study) -> list[View]:
    views = []
    for model in study.models:
        rows = model.perplexity
        if values := [value for value in rows.distinct("perplexity") if value is not None]:
            panels = [_perplexity_panel(rows, method) for method in rows.distinct("method")]
            views.append({"model": model, "chart": chart(panels, spread_axis(values))})
    return views


def _perplexity_panel(rows: Table, method: str) -> Panel:
    subsets = {name: rows.where(method=method, subset=name) for name in ("all", "wrong")}
    lines = [
        Line(method, points(subsets["all"], "perplexity", "accuracy"), "open"),
        Line(method, points(subsets["wrong"], "perplexity", "confidence"), "dotted"),
        Line(method, points(subsets["all"], "perplexity", "confidence")),
    ]
    correlations = [
        f"{name} {decimal(bins.rows[0]['spearman'])}" for name, bins in subsets.items() if bins
    ]
    return Panel(method, lines, "\N{GREEK SMALL LETTER RHO} " + ", ".join(correlations))
