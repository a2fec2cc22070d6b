"""`audit`: one HTML file, needing no network and no scripts, on whether to trust some models."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from seqcal.auditing.findings import Audit, examine
from seqcal.auditing.pairing import Comparison, compare
from seqcal.auditing.subject import Outputs, Slicing, Subject
from seqcal.calibrators.fields import calibrate_fields
from seqcal.calibrators.fitting import calibrate
from seqcal.errors import InputError
from seqcal.files import atomic
from seqcal.metrics.intervals import shared_level
from seqcal.report.colours import palette
from seqcal.report.environment import templates
from seqcal.report.formats import printable
from seqcal.report.glossary import GLOSSARY
from seqcal.report.plots import count_scale
from seqcal.report.risk_chart import risk_chart

# By the name of its partial in `templates/audit`.
SECTIONS = {
    "verdict": "Verdict",
    "comparison": "Models compared",
    "reliability": "Reliability",
    "risk": "Risk against coverage",
    "fields": "Field by field",
    "fixes": "Fixes compared",
    "slices": "Slices",
    "mistakes": "Confident mistakes",
    "metrics": "All metrics",
    "sources": "What was read",
}


def audit(
    outputs: Outputs | Mapping[str, Outputs],
    correct: ArrayLike | None = None,
    *,
    out: str | PathLike[str],
    labels: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    slices: Slicing = (),
    max_error: float = 0.01,
    level: float = 0.95,
    use: str | Sequence[str] | None = None,
    by: str | None = None,
    bins: int = 15,
) -> dict[str, Audit]:
    """Write the page to `out`, and return its findings by model.

    Give several models by name, and the others are compared with the first. The remaining
    arguments are those of `evaluate` and `calibrate`, and apply to every model. `by` names a
    category to slice by, whose values also get their own thresholds, as from `calibrate_fields`.
    """
    named = outputs if isinstance(outputs, Mapping) else {"model": outputs}
    if not named:
        raise InputError("there are no models to audit")
    subjects = {
        name: Subject.of(each, correct, labels, groups, slices) for name, each in named.items()
    }
    settings: dict[str, Any] = dict(groups=groups, max_error=max_error, level=level, use=use)
    audits = {}
    for name, subject in subjects.items():
        calibration, fields = calibrate(subject.predictions, **settings), None
        if by:
            fields = calibrate_fields(subject.predictions, by, **settings)
            subject.slicing.setdefault(by, subject.predictions.categories[by])
        audits[name] = examine(printable(name), subject, calibration, bins, fields)
    first, *others = subjects
    comparisons = [
        compare(printable(name), subjects[name], subjects[first], bins, shared_level(len(others)))
        for name in others
    ]
    page = _render(list(audits.values()), comparisons, max_error)
    with atomic(Path(out)) as partial:
        partial.write_text(page, encoding="utf-8")
    return audits


def _render(audits: list[Audit], comparisons: list[Comparison], max_error: float) -> str:
    views = {"comparison": comparisons, "fields": [each for each in audits if each.fields]}
    sections = [
        {"name": name, "title": title, "view": view}
        for name, title in SECTIONS.items()
        if (view := views.get(name, audits))
    ]
    rows = (row for each in audits for diagram in each.diagrams for row in diagram.bins)
    page = templates().get_template("audit.html")
    return page.render(
        audits=audits,
        sections=sections,
        palette=palette([each.name for each in audits]),
        counts=count_scale(int(row["count"]) for row in rows),
        risks=risk_chart([each.curve for each in audits], max_error),
        glossary=GLOSSARY,
    )
