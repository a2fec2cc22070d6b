"""From predictions with known faults, through the claims' tests, to the verdicts."""

import numpy as np
import pytest

from seqcal.metrics import ace
from seqcal.predictions import Predictions
from seqcal.study.claims import Results, claim_rows

N = 6000
RANDOM = np.random.default_rng(0)
CHANCE = RANDOM.uniform(0.2, 0.8, N)
CORRECT = RANDOM.random(N) < CHANCE
HARD = np.arange(N) % 2 == 1


def predicted(gap, scaled_gap=0.0, chance=CHANCE):
    confidence = {"none": chance + gap, "temperature": chance + scaled_gap}
    return Predictions([], np.where(HARD, "hard", "easy"), [], [], CORRECT, confidence)


def weighed(clean, blurred=None, temperatures=(), by_alpha=None):
    conditions = {"clean": clean} | ({"blur": blurred} if blurred else {})
    tested = {c: {m: [run] for m, run in runs.items()} for c, runs in conditions.items()}
    rows = claim_rows(Results(tested, temperatures, N, by_alpha or {}, ("easy", "hard")))
    return {(r["claim"], r["test"], r["subject"], r["metric"]): r for r in rows}


def agreement(row):
    side = (row["low"] > row["bound"]) - (row["high"] < row["bound"])
    return side if row["expected"] == "above" else -side


def test_a_world_as_the_paper_claims_it_passes_every_test():
    worse = {name: predicted(0.12) for name in ("ls", "pssr-random", "pssr-uniform")}
    clean = {"base": predicted(0.05 + 0.1 * HARD), "nll": predicted(0.15, 0.1), **worse}
    clean["pssr"] = predicted(0, 0.02)
    by_alpha = {0.1: predicted(0.1), 0.5: predicted(0), 2: predicted(-0.15)}
    rows = weighed(clean, clean | {"base": predicted(0.19)}, [0.95, 1.02], by_alpha)
    assert {agreement(row) for row in rows.values()} == {1}
    assert len({key[:2] for key in rows}) == 12
    assert rows["parts", "rises", "2 minus 0.5", "ece"]["value"] == pytest.approx(0.14, abs=0.02)
    expected = ace(CHANCE, CORRECT) - ace(CHANCE + 0.12, CORRECT)
    assert rows["lowest", "lead", "ls", "ace"]["value"] == pytest.approx(expected)


def test_the_opposite_world_fails_every_test_of_pssr_and_of_overconfidence():
    better = {name: predicted(0) for name in ("nll", "ls", "pssr-random", "pssr-uniform")}
    clean = {"base": predicted(-0.02 - 0.1 * HARD), "pssr": predicted(0.15), **better}
    by_alpha = {0.1: predicted(0.19), 0.5: predicted(0.15), 2: predicted(0)}
    rows = weighed(clean, clean | {"base": predicted(-0.19)}, [1.3, 0.8], by_alpha)
    assert {agreement(row) for row in rows.values()} == {-1}
    assert not any(key[0] == "failure" for key in rows)


def test_equals_are_within_noise_and_a_better_ranking_counts_against_the_last_claim():
    alike = {name: predicted(0.1) for name in ("base", "nll", "pssr")}
    assert agreement(weighed(alike)["lowest", "lead", "nll", "ece"]) == 0
    rows = weighed(alike | {"pssr": predicted(0, chance=0.01 + 0.98 * CORRECT)})
    assert agreement(rows["failure", "ranking", "pssr", "e_aurc"]) == -1
    assert agreement(rows["failure", "ranking", "temperature", "e_aurc"]) == 1


@pytest.mark.parametrize(
    ("values", "of_all", "of_any"),
    [
        ([-0.02, -0.01], "held", "held"),
        ([-0.02, 0.004], "within noise", "held"),
        ([-0.02, 0.02], "not held", "held"),
        ([0.02, -0.004], "not held", "within noise"),
    ],
)
def test_a_claim_needs_all_of_its_tests_but_the_last_needs_one(report, values, of_all, of_any):
    page = report(claims={"lowest": values, "failure": values})
    assert page.find("section")[0].attributes["id"] == "verdicts"
    shown = [item.texts(".verdict")[0] for item in page.find(".claims")[0].find("li")]
    assert shown == ["not tested", of_all, *["not tested"] * 3, of_any]


def test_a_claim_is_held_only_in_part_where_a_part_was_not_tested(report):
    assert report(claims={"parts": [-0.02]}).texts(".verdict").count("held in part") == 2


def test_a_users_loss_is_a_rival_and_a_temperature_by_the_bound_is_within_noise():
    clean = {"base": predicted(0.1), "mine": predicted(0), "pssr": predicted(0.08, 0.05)}
    rows = weighed(clean, temperatures=[1.101])
    assert agreement(rows["lowest", "lead", "mine", "ece"]) == -1
    assert agreement(rows["temperature", "about one", "pssr", "distance"]) == 0


def test_the_workflow_is_drawn_without_shortcuts_or_loops_and_timed(report):
    [workflow] = report().find("#workflow")
    assert workflow.texts("text") == ["prepare", "train", "choose", "report"]
    assert len(workflow.find("path")) == 3
    assert workflow.rows()[1] == ["train", "2", "70", "70.00", "900"]
