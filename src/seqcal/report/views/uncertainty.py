"""Confidence scores from Monte Carlo dropout and from ensembles of seeds."""

from collections import defaultdict

from seqcal.report.study import Study
from seqcal.report.tables import Table
from seqcal.report.views import View


def uncertainty(study: Study) -> list[View]:
    views = []
    for model in (model for model in study.models if model.uncertainty):
        skipped: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for row in (row for row in model.uncertainty if row["skipped"]):
            skipped[row["source"], row["skipped"]].append(row["method"])
        measured = model.uncertainty.where(skipped="")
        conditions = {
            condition: {
                method: _scores(measured.where(condition=condition, method=method))
                for method in measured.distinct("method")
            }
            for condition in measured.distinct("condition")
        }
        views.append({"model": model, "conditions": conditions, "skipped": skipped})
    return views


def _scores(rows: Table) -> list[View]:
    return [
        {
            **row,
            "results": rows.estimates(source=source, score=score, quantity="result"),
            "changes": rows.estimates(source=source, score=score, quantity="change"),
        }
        for (source, score), row in {(row["source"], row["score"]): row for row in rows}.items()
    ]
