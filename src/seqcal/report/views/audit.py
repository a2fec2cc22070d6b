"""The sections that the report shares with the audit page. They show each method's first seed."""

from seqcal.auditing.decisions import Automation, Fix, Mistake, RiskCurve, Slice, opposed
from seqcal.names import CLEAN, UNCALIBRATED
from seqcal.report.findings import find
from seqcal.report.risk_chart import risk_chart
from seqcal.report.study import Model, Study
from seqcal.report.tables import Table
from seqcal.report.views import View


def automation(study: Study) -> list[View]:
    views = []
    for model in (model for model in study.models if model.automation):
        rows = _thresholds(model, "check")
        views.append(
            {
                "model": model,
                "facts": rows.rows[0],
                "rows": [_automation(rows.where(method=m)) for m in rows.distinct("method")],
                "test": _thresholds(model, "test"),
                "calibrators": _users(rows),
                "compared": _compared(model),
            }
        )
    return views


def risk(study: Study) -> list[View]:
    views = []
    for model in (model for model in study.models if model.risk and model.automation):
        accepted = _thresholds(model, "test").where(condition=CLEAN, metric="coverage")
        curves = []
        for row in accepted:
            curve = model.risk.where(method=row["method"], calibrator=row["calibrator"])
            points = [(point["coverage"], point["risk"]) for point in curve]
            curves.append(RiskCurve(row["method"], points, certified=row["value"] or None))
        chart = risk_chart(curves, accepted.rows[0]["max_error"])
        views.append({"model": model, "calibrators": _users(accepted), "chart": chart})
    return views


def fixes(study: Study) -> list[View]:
    views = []
    for model in (model for model in study.models if model.fixes.where(quantity="change")):
        rows = []
        for method, calibrator in _pairs(model.fixes):
            own = model.fixes.where(method=method, calibrator=calibrator)
            name = method if calibrator == UNCALIBRATED else f"{method} + {calibrator}"
            rows.append(
                Fix(name, own.estimates(quantity="result"), own.estimates(quantity="change"))
            )
        views.append({"model": model, "rows": rows})
    return views


def slices(study: Study) -> list[View]:
    views = []
    for model in (model for model in study.models if model.slices):
        found = {
            (method, calibrator): _slices(model.slices.where(method=method, calibrator=calibrator))
            for method, calibrator in _pairs(model.slices)
        }
        featured = _featured(model)
        views.append(
            {
                "model": model,
                "opposed": {key: pair for key, rows in found.items() if (pair := opposed(rows))},
                "tables": {key: rows for key, rows in found.items() if key[0] in featured},
            }
        )
    return views


def mistakes(study: Study) -> list[View]:
    views = []
    for model in (model for model in study.models if model.mistakes):
        lists = {
            method: [
                Mistake(row["item"], row["confidence"], row["prediction"], row["reference"])
                for row in model.mistakes.where(method=method)
            ]
            for method in _featured(model)
        }
        images = {row["item"]: row["jpeg"] for row in model.gallery}
        views.append({"model": model, "lists": lists, "images": images})
    return views


def _first_seed(model: Model) -> Table:
    return model.automation.where(seed=min(model.automation.distinct("seed")))


def _thresholds(model: Model, split: str) -> Table:
    """Those that the finished models apply."""
    return _first_seed(model).where(split=split, applied=True)


def _users(rows: Table) -> dict[str, list[str]]:
    """The methods of each calibrator, from the least used to the most."""
    users = {
        name: rows.where(calibrator=name).distinct("method") for name in rows.distinct("calibrator")
    }
    return dict(sorted(users.items(), key=lambda each: len(each[1])))


def _compared(model: Model) -> list[View]:
    views, thresholds = [], _first_seed(model).where(condition=CLEAN)
    for method in model.costs.distinct("method"):
        seconds = {row["calibrator"]: row["seconds"] for row in model.costs.where(method=method)}
        for calibrator in (name for name in model.calibrators if name in seconds):
            own = {"method": method, "calibrator": calibrator}
            views.append(
                {
                    **own,
                    "certified": thresholds.estimates(**own, split="check"),
                    "tested": thresholds.estimates(**own, split="test"),
                    "check": model.check.where(**own),
                    "seconds": seconds[calibrator],
                    "cost": seconds[calibrator] / seconds[UNCALIBRATED],
                }
            )
    return views


def _automation(rows: Table) -> Automation:
    facts, shares = rows.rows[0], rows.estimates()
    certified = facts["method"], facts["max_error"], facts["threshold"]
    return Automation(*certified, shares["coverage"], shares.get("error"), facts["more_labels"])


def _slices(rows: Table) -> list[Slice]:
    found = []
    for row in rows.where(metric="gap"):
        metrics = rows.estimates(dataset=row["dataset"])
        found.append(Slice(row["dataset"], row["n"], metrics, metrics["gap"]))
    return found


def _pairs(rows: Table) -> list[tuple[str, str]]:
    return list(dict.fromkeys((row["method"], row["calibrator"]) for row in rows))


def _featured(model: Model) -> list[str]:
    """Long tables for every method would swell the page, and the CSV files have them."""
    return [method for method in (model.control, find(model).challenger) if method]
