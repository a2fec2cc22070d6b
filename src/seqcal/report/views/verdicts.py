"""Judges the paper's claims by their tests. No verdict is written anywhere."""

from collections.abc import Iterable

from seqcal.report.study import Study
from seqcal.report.tables import Estimate, Row
from seqcal.report.views import View

HELD, NOISE, NOT_HELD = "held", "within noise", "not held"
CLAIMS = ("overconfidence", "lowest", "temperature", "shift", "parts", "failure")
ONE_CASE_SUFFICES = {"failure"}


def verdicts(study: Study) -> list[View]:
    views = []
    for claim in CLAIMS:
        tests = [(m, [_judged(row) for row in m.claims.where(claim=claim)]) for m in study.models]
        models = [
            {"model": model, "tests": own, "verdict": _joined(claim, own)} for model, own in tests
        ]
        verdict = _joined(claim, (each for each in models if each["verdict"]))
        views.append({"claim": claim, "verdict": verdict, "models": models})
    return views if any(view["verdict"] for view in views) else []


def _judged(row: Row) -> View:
    estimate = Estimate(row["value"], row["low"], row["high"])
    agreement = estimate.side_of(row["bound"]) * (1 if row["expected"] == "above" else -1)
    return {**row, "estimate": estimate, "verdict": (NOT_HELD, NOISE, HELD)[agreement + 1]}


def _joined(claim: str, parts: Iterable[View]) -> str | None:
    """The worst of the parts' verdicts, or the best where one case proves the claim."""
    pick = max if claim in ONE_CASE_SUFFICES else min
    found = (part["verdict"] for part in parts)
    return pick(found, key=(NOT_HELD, NOISE, HELD).index, default=None)
