"""The report's sections, in order.

A section is a view function here and the partial of the same name in `templates/sections`, which
gets the function's result as `view`. Where the result is empty, the section is left out.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from seqcal.report.findings import find
from seqcal.report.plots import Axis, axis_over, count_scale
from seqcal.report.study import CLEAN, FILES, POOL, Model, Scores, Study

View = dict[str, Any]

KEPT = "kept"


def findings(study: Study) -> list[View]:
    return [
        {
            "model": model,
            "finding": find(model),
            "axes": _axes(model, [CLEAN]),
            "repeated": model.repeated,
        }
        for model in study.models
    ]


def results(study: Study) -> list[View]:
    return [{"model": model, "winner": find(model).winner} for model in study.models]


def datasets(study: Study) -> list[View]:
    return [
        {"model": model, "datasets": [*model.datasets, POOL]}
        for model in study.models
        if model.datasets
    ]


def reliability(study: Study) -> list[View]:
    return [
        {"model": model, "counts": count_scale(model.reliability.distinct("count"))}
        for model in study.models
        if model.reliability
    ]


def shift(study: Study) -> list[View]:
    views = []
    for model in study.models:
        if model.corruptions:
            conditions = [CLEAN, *model.corruptions]
            views.append(
                {"model": model, "conditions": conditions, "axes": _axes(model, conditions)}
            )
    return views


def settings(study: Study) -> list[View]:
    return [
        {"model": model, "candidates": _candidates(model)} for model in study.models if model.sweeps
    ]


def samples(study: Study) -> list[View]:
    views = []
    for name, benchmark in study.provenance["benchmarks"].items():
        sources: dict[tuple[str, str], Counter[str]] = {}
        for row in study.samples.where(benchmark=name):
            outcomes = sources.setdefault((row["split"], row["dataset"]), Counter())
            outcomes[row["outcome"]] += row["count"]
        rows = [
            {
                "split": split,
                "dataset": dataset,
                "kept": outcomes.pop(KEPT, 0),
                "dropped": +outcomes,
            }
            for (split, dataset), outcomes in sources.items()
        ]
        views.append({"benchmark": name, "label_rule": benchmark["label_rule"], "rows": rows})
    return views


def provenance(study: Study) -> View:
    return study.provenance


def files(study: Study) -> list[str]:
    return list(FILES)


SECTIONS: dict[str, Callable[[Study], object]] = {
    "Findings": findings,
    "Main results": results,
    "By dataset": datasets,
    "Reliability": reliability,
    "Under shift": shift,
    "Settings": settings,
    "Samples": samples,
    "Provenance": provenance,
    "Files": files,
}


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


def _candidates(model: Model) -> list[View]:
    candidates = []
    for method in model.sweeps.distinct("method"):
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
