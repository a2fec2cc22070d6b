"""The opening verdict follows from the numbers. Differences under half a point are noise here."""

import pytest


def headline(page):
    [text] = page.texts(".headline")
    return text


def bold_results(page):
    return page.find("#results")[0].texts("strong")


def test_the_findings_follow_the_verdicts(report):
    assert report().find("section")[1].attributes["id"] == "findings"


@pytest.mark.parametrize(("best", "other"), [("pssr", "ls"), ("ls", "pssr")])
def test_a_method_that_beats_every_other_wins(report, best, other):
    page = report(ece={"base": 0.12, "nll": 0.1, other: 0.06, best: 0.02})
    assert headline(page).startswith(f"{best} is the best calibrated training method.")
    assert bold_results(page) == ["2.00"]


def test_no_winner_is_marked_within_noise(report):
    page = report(ece={"base": 0.12, "nll": 0.1, "ls": 0.022, "pssr": 0.02})
    assert "pssr and ls are better calibrated than the control" in headline(page)
    assert "no single method wins" in headline(page)
    assert bold_results(page) == []


def test_many_gains_are_counted_in_the_headline_and_named_below(report):
    page = report(ece={"nll": 0.1} | {f"m{index}": 0.02 + index / 1000 for index in range(5)})
    assert headline(page).startswith("5 methods are better calibrated than the control, but no")
    assert "Also better than the control: m1, m2, m3 and m4." in page.text


def test_a_gain_within_noise_is_not_claimed(report):
    page = report(ece={"nll": 0.1, "pssr": 0.098})
    assert headline(page).startswith("No method is better calibrated than the control, beyond")
    assert bold_results(page) == []


def test_a_method_that_does_harm_is_called_worse(report):
    page = report(ece={"nll": 0.03, "pssr": 0.09})
    assert headline(page).startswith("No method is better calibrated than the control.")
    assert "pssr is worse." in headline(page)
    assert "+6.00 points [+5.50, +6.50]: worse" in page.find("#findings")[0].text


def test_without_paired_intervals_nothing_is_claimed(report, tables):
    folder = tables()
    path = folder / "comparisons.csv"
    path.write_text(path.read_text().splitlines()[0])
    page = report(folder)
    assert headline(page).startswith("No method is better")
    assert bold_results(page) == []


@pytest.mark.parametrize(
    ("scaled_ece", "verdict"),
    [(0.04, "does worse than"), (0.021, "is within noise of"), (0.01, "does better than")],
)
def test_the_winner_is_held_against_temperature_scaling(report, scaled_ece, verdict):
    page = report(scaled_ece=scaled_ece)
    assert headline(page).endswith(f"Temperature scaling alone {verdict} pssr.")


def test_a_cost_in_accuracy_reaches_the_headline(report):
    assert "It costs 3.00 points of accuracy." in headline(report(accuracy={"pssr": 0.57}))
    assert "costs" not in headline(report(accuracy={"pssr": 0.598}))


@pytest.mark.parametrize(
    ("accuracy", "verdict"),
    [
        (0.57, "−3.00 points [−3.50, −2.50]: a cost"),
        (0.601, "+0.10 points [−0.40, +0.60]: within noise"),
        (0.62, "+2.00 points [+1.50, +2.50]: a gain"),
    ],
)
def test_the_change_in_accuracy_is_stated(report, accuracy, verdict):
    assert verdict in report(accuracy={"pssr": accuracy}).find("#findings")[0].text


@pytest.mark.parametrize(("ece", "side"), [(0.02, "above"), (0.01, "within")])
def test_the_winner_is_held_against_its_noise_floor(report, ece, side):
    page = report(ece={"nll": 0.1, "pssr": ece})
    assert f"The ECE of pssr is {side} its floor of 1.23%" in page.text


def test_base_is_the_control_where_nll_was_not_run(report):
    page = report(ece={"ls": 0.05, "base": 0.12})
    assert page.texts("dd")[0].startswith("base has an ECE of 12.00% [11.50, 12.50] (floor 1.23)")
    assert "overconfident by 12.00 points" in page.texts("dd")[0]


def test_a_lone_method_is_compared_with_nothing(report):
    page = report(ece={"base": 0.12})
    assert headline(page).startswith("Only base was run")
    assert bold_results(page) == []
