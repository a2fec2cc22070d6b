"""Rewrites the manual's tables of results from reports/workstation, so that none is typed.

Usage: python -m checks.quote_results

A table stands between `<!-- NAME -->` and `<!-- end -->`, where NAME is a function here.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

from seqcal.names import BASE, CLEAN, CONTROL, RECOMMENDED, SCALED, UNCALIBRATED
from seqcal.report.study import Model, Scores, Study, read_study
from seqcal.report.tables import Table
from seqcal.report.views.verdicts import verdicts as judge
from seqcal.study.check import CORRUPTED

ROOT = Path(__file__).parents[1]
PLACE = re.compile(r"<!-- (\w+) -->\n(.*?)<!-- end -->", re.DOTALL)
HEADLINE = {
    "ordinary training": (CONTROL, UNCALIBRATED),
    "with temperature scaling": (CONTROL, SCALED),
    "with PSSR": ("pssr", UNCALIBRATED),
    "with `recommended`": (CONTROL, RECOMMENDED),
}
CLAIMS = {
    "overconfidence": "overconfident, more so on hard data",
    "lowest": "PSSR has the lowest ECE and ACE",
    "temperature": "then T is about 1, and PSSR beats scaling",
    "shift": "it leads under each corruption",
    "parts": "alpha, mining and the adaptive weight matter",
    "failure": "calibration is not failure prediction",
}

Rows = Iterator[list[str]]
"""The headings first. One that starts with a colon is for text, and the rest for numbers."""


def workstation() -> Study:
    return read_study(ROOT / "reports/workstation")


def models(study: Study, *benchmarks: str) -> list[Model]:
    return [model for model in study.models if model.title.partition(" on ")[2] in benchmarks]


def headline(study: Study) -> Rows:
    yield [":attention / CTC, %", "accuracy", "ECE", "ECE, corrupted", "skips review", "its error"]
    for title, run in HEADLINE.items():
        each = [_headline_cells(model, *run) for model in models(study, "english")]
        yield [title, *map(" / ".join, zip(*each, strict=True))]


def _headline_cells(model: Model, method: str, calibrator: str) -> list[str]:
    scores, used = model.scores(method, calibrator), _threshold(model, method, calibrator, "test")
    figures = [value(scores, "accuracy"), value(scores, "ece"), _shifted(model, method, calibrator)]
    return [_percent(each, 1) for each in (*figures, *used)]


def verdicts(study: Study) -> Rows:
    yield [":claim", ":overall", *(f":{_title(model)}" for model in study.models)]
    for view in judge(study):
        own = [each["verdict"] or "" for each in view["models"]]
        yield [CLAIMS[view["claim"]], f"**{view['verdict']}**", *own]


def english(study: Study) -> Rows:
    return _methods(models(study, "english", "english-rough"), "mean of four corruptions")


def digits(study: Study) -> Rows:
    return _methods(models(study, "digits"), "in noise")


def chinese(study: Study) -> Rows:
    return _methods(models(study, "chinese"))


def _methods(chosen: list[Model], *shift: str) -> Rows:
    figures = ["accuracy", "ECE [95%]", "floor", "ACE", "ECE with temperature"]
    yield [":model", ":method", ":setting", *figures, *(f"ECE, {each}" for each in shift)]
    for model in chosen:
        for method in model.methods:
            scores = model.scores(method)
            ece = scores["ece"]
            yield [
                _title(model) if method == BASE else "",
                f"`{method}`",
                scores.rows.rows[0]["setting"],
                _percent(value(scores, "accuracy"), 1),
                f"{_percent(ece.value)} [{_percent(ece.low, 1)}, {_percent(ece.high, 1)}]",
                _percent(value(scores, "ece_floor"), 1),
                _percent(value(scores, "ace")),
                _percent(value(model.scores(method, SCALED), "ece")),
                *(_percent(_shifted(model, method, UNCALIBRATED)) for _ in shift),
            ]


def tested(study: Study) -> Rows:
    """The calibrators on the test pool."""
    figures = ["ECE (floor)", "ECE, corrupted (floor)", "E-AURC", "skips review", "its error"]
    yield [":model", ":confidence", *figures]
    for model, method, calibrator, names in _confidences(study):
        scores = model.scores(method, calibrator)
        shifted = (_shifted(model, method, calibrator, name) for name in ("ece", "ece_floor"))
        yield [
            *names,
            _with_floor(value(scores, "ece"), value(scores, "ece_floor")),
            _with_floor(*shifted),
            _percent(value(scores, "e_aurc")),
            *(_percent(each, 1) for each in _threshold(model, method, calibrator, "test")),
        ]


def checked(study: Study) -> Rows:
    """The same on the check split."""
    figures = ["ECE (floor)", "ECE, corrupted (floor)", "E-AURC", "skips review"]
    yield [":model", ":confidence", *figures]
    for model, method, calibrator, names in _confidences(study):
        rows = model.check.where(method=method, calibrator=calibrator)
        clean, shifted = rows.where(condition=CLEAN), rows.where(condition=CORRUPTED)
        yield [
            *names,
            *(
                _with_floor(_mean(each, "ece"), _mean(each, "ece_floor"))
                for each in (clean, shifted)
            ),
            _percent(_mean(clean, "e_aurc")),
            _percent(_threshold(model, method, calibrator, "check")[0], 1),
        ]


def costs(study: Study) -> Rows:
    yield [":one core, ms a sample", "raw", "with temperature", "with `recommended`"]
    for model in models(study, "english", "digits", "chinese"):
        rows = model.costs.where(method=CONTROL)
        seconds = {row["calibrator"]: row["seconds"] for row in rows}
        times = (f"{1000 * seconds[name]:.2f}" for name in (UNCALIBRATED, SCALED, RECOMMENDED))
        yield [_title(model), *times]


def _confidences(study: Study) -> Iterator[tuple[Model, str, str, list[str]]]:
    for model in study.models:
        runs = [run for run in HEADLINE.values() if run[0] in model.methods]
        for method, calibrator in runs:
            name = f"`{method}`" + ("" if calibrator == UNCALIBRATED else f" + `{calibrator}`")
            title = _title(model) if (method, calibrator) == runs[0] else ""
            yield model, method, calibrator, [title, name]


def value(scores: Scores, metric: str) -> float | None:
    return _mean(scores.rows, metric)


def _shifted(model: Model, method: str, calibrator: str, metric: str = "ece") -> float | None:
    each = [model.scores(method, calibrator, condition=name) for name in model.corruptions]
    return fmean(scores[metric].value for scores in each) if each else None


def _threshold(model: Model, method: str, calibrator: str, split: str) -> list[float | None]:
    """The share accepted and the error among those, as means over the seeds."""
    own = dict(method=method, calibrator=calibrator, split=split, condition=CLEAN)
    return [_mean(model.automation.where(**own), metric) for metric in ("coverage", "error")]


def _mean(rows: Table, metric: str) -> float | None:
    values = [row["value"] for row in rows.where(metric=metric)]
    return fmean(values) if values else None


def _title(model: Model) -> str:
    name, _, benchmark = model.title.partition(" on ")
    return f"`{benchmark}` {name.removeprefix('small-')}"


def _percent(fraction: float | None, digits: int = 2) -> str:
    return "" if fraction is None else f"{100 * fraction:.{digits}f}"


def _with_floor(ece: float | None, floor: float | None) -> str:
    return "" if ece is None else f"{_percent(ece)} ({_percent(floor)})"


TABLES: dict[str, Callable[[Study], Rows]] = {
    table.__name__: table
    for table in (headline, verdicts, english, digits, chinese, tested, checked, costs)
}


def quoted(page: str, study: Study) -> str:
    def table(place: re.Match[str]) -> str:
        headings, *rows = TABLES[place[1]](study)
        lines = [f"| {' | '.join(row)} |" for row in [[h.lstrip(":") for h in headings], *rows]]
        lines.insert(1, "|" + "".join("---|" if h[0] == ":" else "--:|" for h in headings))
        return "\n".join([f"<!-- {place[1]} -->", "", *lines, "", "<!-- end -->"])

    return PLACE.sub(table, page)


if __name__ == "__main__":
    results = workstation()
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        path.write_text(quoted(path.read_text("utf-8"), results), "utf-8")
