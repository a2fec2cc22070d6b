"""The sections that compare methods on the test data."""

from collections.abc import Sequence

from seqcal.names import CLEAN, POOL, SCALED, UNCALIBRATED
from seqcal.report.findings import find
from seqcal.report.plots import Axis, axis_over, count_scale, difference_axis
from seqcal.report.study import Model, Study
from seqcal.report.views import View


def findings(study: Study) -> list[View]:
    return [
        {"model": model, "finding": find(model), "axes": _axes(model, [CLEAN])}
        for model in study.models
    ]


def results(study: Study) -> list[View]:
    return [{"model": model, "winner": find(model).winner} for model in study.models]


def comparisons(study: Study) -> list[View]:
    views = []
    for model in study.models:
        rivals = [method for method in model.methods if method != model.control]
        if rivals and model.comparisons:
            axes = {
                metric: difference_axis(model.difference(metric, r, model.control) for r in rivals)
                for metric in ("ece", "accuracy")
            }
            views.append({"model": model, "rivals": rivals, "axes": axes})
    return views


def seeds(study: Study) -> list[View]:
    views = []
    for model in study.models:
        if model.repeated:
            runs = model.metrics.where(calibrator=UNCALIBRATED, dataset=POOL, condition=CLEAN)
            views.append({"model": model, "runs": runs, "seeds": runs.distinct("seed")})
    return views


def temperature(study: Study) -> list[Model]:
    return [model for model in study.models if SCALED in model.calibrators]


def datasets(study: Study) -> list[View]:
    views = []
    for model in study.models:
        if model.datasets:
            parts = [("ece", UNCALIBRATED), ("accuracy", UNCALIBRATED)]
            parts += [("ece", name) for name in model.calibrators if name != UNCALIBRATED]
            views.append({"model": model, "datasets": [*model.datasets, POOL], "parts": parts})
    return views


def reliability(study: Study) -> list[View]:
    return [
        {"model": model, "counts": count_scale(model.reliability.distinct("count"))}
        for model in study.models
        if model.reliability
    ]


def shift(study: Study) -> list[View]:
    return [
        {"model": model, "axes": _axes(model, model.corruptions)}
        for model in study.models
        if model.corruptions
    ]


def _axes(model: Model, conditions: Sequence[str]) -> dict[str, Axis]:
    """Scales shared by all of a plot's rows, so that the rows can be compared."""
    plotted = [
        model.scores(method, calibrator, condition=condition)
        for method in model.methods
        for calibrator in model.calibrators
        for condition in conditions
    ]
    errors = (scores[metric] for scores in plotted for metric in ("ece", "ece_floor"))
    return {
        "ece": axis_over(errors, from_zero=True),
        "accuracy": axis_over(scores["accuracy"] for scores in plotted),
    }
