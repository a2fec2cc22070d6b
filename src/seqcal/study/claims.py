"""The paper's claims, as tests on one model's predictions.

A test is a quantity with an interval, a bound, and the side of it on which the claim puts the
quantity. The intervals of one claim hold all at once (Bonferroni).
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import hypot, inf, sqrt
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from seqcal.metrics import Estimate, e_aurc, ece
from seqcal.metrics.intervals import Resampling, shared_level
from seqcal.metrics.samples import Floats
from seqcal.names import BASE, CLEAN, CONTROL, SCALED, UNCALIBRATED
from seqcal.predictions import Predictions
from seqcal.study.compare import CONTROLS, Run, differences
from seqcal.study.rows import Row
from seqcal.study.seeds import over_seeds

ABLATIONS = {"pssr-random": "mined", "pssr-uniform": "adaptive"}
ABOUT_ONE = 0.1
"""How far from 1 a temperature may lie."""
WIDEST = 8.0
"""No temperature is fitted further from it."""
BETTER_RANKING = 0.1
"""The share of the control's E-AURC that a method must remove to predict failures better."""


@dataclass(frozen=True)
class Results:
    tested: Mapping[str, Mapping[str, Sequence[Predictions]]]
    """By condition and method, one a seed."""
    temperatures: Sequence[float]
    """After PSSR, one a seed."""
    fitted_on: int
    """How many samples each temperature was fitted on."""
    by_alpha: Mapping[float, Predictions]
    """PSSR's validation results."""
    easy_and_hard: tuple[str, str] | None

    @property
    def rivals(self) -> list[str]:
        return [m for m in self.tested[CLEAN] if m != BASE and m.partition("-")[0] != "pssr"]

    def runs(self, method: str, condition: str = CLEAN, scaled: bool = False) -> list[Run]:
        calibrator = SCALED if scaled else UNCALIBRATED
        seeds = self.tested[condition].get(method, ())
        return [(p.confidence[calibrator], p.correct) for p in seeds if calibrator in p.confidence]


class Test(NamedTuple):
    name: str
    subject: str
    metric: str
    measure: Callable[[float], Estimate]
    """From the level of the interval."""
    expected: Literal["below", "above"] = "below"
    bound: float = 0.0
    condition: str = CLEAN


def claim_rows(results: Results) -> Iterator[Row]:
    for claim, tests_of in CLAIMS.items():
        tests = list(tests_of(results))
        for test in tests:
            estimate = test.measure(shared_level(len(tests)))
            facts = {key: value for key, value in test._asdict().items() if key != "measure"}
            yield {"claim": claim, "test": facts.pop("name"), **facts, **estimate._asdict()}


def _overconfidence(results: Results) -> Iterator[Test]:
    bases = {condition: methods[BASE][0] for condition, methods in results.tested.items()}
    gaps = {name: base.confidence[UNCALIBRATED] - base.correct for name, base in bases.items()}
    clean = gaps.pop(CLEAN)
    yield Test("overconfident", BASE, "gap", partial(_mean, [clean]), "above")
    if results.easy_and_hard:
        easy, hard = (clean[bases[CLEAN].datasets == name] for name in results.easy_and_hard)
        subject = " minus ".join(results.easy_and_hard[::-1])
        yield Test("harder set", subject, "gap", partial(_mean, [hard, -easy]), "above")
    if gaps:
        rise = np.mean(list(gaps.values()), axis=0) - clean
        yield Test("corrupted", BASE, "gap", partial(_mean, [rise]), "above", condition="mean")


def _lowest(results: Results) -> Iterator[Test]:
    for metric in ("ece", "ace"):
        for rival in results.rivals:
            yield from _paired("lead", rival, metric, results.runs("pssr"), results.runs(rival))


def _temperature(results: Results) -> Iterator[Test]:
    plain, scaled = results.runs("pssr"), results.runs("pssr", scaled=True)
    if seeds := list(zip(results.temperatures, plain, scaled, strict=False)):

        def distance(level: float) -> Estimate:
            each = [_distance_from_one(*seed, results.fitted_on, level) for seed in seeds]
            value, low, high = over_seeds(each, [[seed.value for seed in each]], level)
            return Estimate(value, max(low, 0), high)

        yield Test("about one", "pssr", "distance", distance, bound=ABOUT_ONE)
    control = _control(results)
    scaled = results.runs(control, scaled=True)
    yield from _paired("scaling", control, "ece", results.runs("pssr"), scaled)


def _distance_from_one(
    temperature: float, plain: Run, scaled: Run, fitted_on: int, level: float
) -> Estimate:
    """The fit about matches mean confidence to accuracy, so chance in their gap moves it."""
    distance, moved = abs(temperature - 1), abs(float((scaled[0] - plain[0]).mean()))
    chance = Resampling(level=level).z * float((scaled[0] - scaled[1]).std()) / sqrt(fitted_on)
    margin = min(chance * distance / moved if moved else inf, WIDEST)
    return Estimate(distance, distance - margin, distance + margin)


def _shift(results: Results) -> Iterator[Test]:
    for condition in (name for name in results.tested if name != CLEAN):
        for rival in results.rivals:
            runs = results.runs("pssr", condition), results.runs(rival, condition)
            for test in _paired("lead", rival, "ece", *runs):
                yield test._replace(condition=condition)


def _parts(results: Results) -> Iterator[Test]:
    pssr, control = results.runs("pssr"), _control(results)
    yield from _paired("falls", control, "ece", pssr, results.runs(control))
    runs = {a: (p.confidence[UNCALIBRATED], p.correct) for a, p in sorted(results.by_alpha.items())}
    if len(runs) > 1:
        largest, at_largest = runs.popitem()
        best = min(runs, key=lambda alpha: ece(*runs[alpha]))

        def rise(level: float) -> Estimate:
            # The best was picked on these very samples, so the interval must hold for every pick.
            return differences([at_largest], [runs[best]], 1 - (1 - level) / len(runs))["ece"]

        yield Test("rises", f"{largest:g} minus {best:g}", "ece", rise, "above")
    for ablation, name in ABLATIONS.items():
        yield from _paired(name, ablation, "ece", pssr, results.runs(ablation))


def _failure_prediction(results: Results) -> Iterator[Test]:
    """Only a method that is better calibrated than the control can bear on it."""
    control = results.runs(_control(results))
    bound = -BETTER_RANKING * fmean(e_aurc(*run) for run in control)
    methods = {name: results.runs(name) for name in (*results.rivals, "pssr") if name != CONTROL}
    methods[SCALED] = results.runs(_control(results), scaled=True)
    methods = {name: runs for name, runs in methods.items() if runs}
    for name, runs in methods.items():
        if differences(runs, control, shared_level(len(methods)))["ece"].high < 0:
            for test in _paired("ranking", name, "e_aurc", runs, control):
                yield test._replace(expected="above", bound=bound)


def _control(results: Results) -> str:
    return next(name for name in CONTROLS if name in results.tested[CLEAN])


def _paired(
    name: str, subject: str, metric: str, one: list[Run], other: list[Run]
) -> Iterator[Test]:
    """The first minus the second, if both were run."""
    if one and other:
        yield Test(name, subject, metric, lambda at: differences(one, other, at, [metric])[metric])


def _mean(independent: list[Floats], level: float) -> Estimate:
    """The sum of the samples' means."""
    plan = Resampling(level=level)
    value = sum(float(sample.mean()) for sample in independent)
    margin = plan.z * hypot(*map(plan.standard_error, independent))
    return Estimate(value, value - margin, value + margin)


CLAIMS = {
    "overconfidence": _overconfidence,
    "lowest": _lowest,
    "temperature": _temperature,
    "shift": _shift,
    "parts": _parts,
    "failure": _failure_prediction,
}
