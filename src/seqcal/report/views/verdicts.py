"""Judges the paper's claims by their tests. No verdict is written anywhere."""

from seqcal.auditing.decisions import Estimate
from seqcal.report.study import Study
from seqcal.report.views import View
from seqcal.study.rows import Row

VERDICTS = NOT_HELD, NOISE, IN_PART, HELD = "not held", "within noise", "held in part", "held"
PARTS = {
    "overconfidence": [{"overconfident"}, {"harder set", "corrupted"}],
    "lowest": [{"lead"}],
    "temperature": [{"about one"}, {"scaling"}],
    "shift": [{"lead"}],
    "parts": [{"falls"}, {"rises"}, {"mined"}, {"adaptive"}],
    "failure": [{"ranking"}],
}
"""What each claim asserts, as the tests of which one must have run on some model."""
ONE_CASE_SUFFICES = {"failure"}


def verdicts(study: Study) -> list[View]:
    views = []
    for claim in PARTS:
        tests = [(m, [_judged(row) for row in m.claims.where(claim=claim)]) for m in study.models]
        models = [
            {"model": model, "tests": own, "verdict": _joined(claim, own)} for model, own in tests
        ]
        verdict = _joined(claim, [test for _, own in tests for test in own])
        views.append({"claim": claim, "verdict": verdict, "models": models})
    return views if any(view["verdict"] for view in views) else []


def _judged(row: Row) -> View:
    estimate = Estimate(row["value"], row["low"], row["high"])
    agreement = estimate.side_of(row["bound"]) * (1 if row["expected"] == "above" else -1)
    return {**row, "estimate": estimate, "verdict": (NOT_HELD, NOISE, HELD)[agreement + 1]}


def _joined(claim: str, tests: list[View]) -> str | None:
    """The worst of the tests' verdicts, or the best where one case proves the claim."""
    pick = max if claim in ONE_CASE_SUFFICES else min
    verdict = pick((test["verdict"] for test in tests), key=VERDICTS.index, default=None)
    run = {test["test"] for test in tests}
    return IN_PART if verdict == HELD and not all(part & run for part in PARTS[claim]) else verdict
