"""The curves, the confusions, and the paper's values beside ours."""

import pytest

from seqcal.errors import InputError
from seqcal.report.plots import spread_axis


def section(page, name):
    [element] = page.find(f"#{name}")
    return element


def first_chart(page, name):
    """The panels of a section's first chart, by their headings."""
    panels = section(page, name).find(".diagrams")[0].find(".diagram")
    return {panel.texts("p")[0]: panel for panel in panels}


def values(panel, style=".filled"):
    return panel.find(style)[0].texts("title")


@pytest.mark.parametrize("severity", ["mixed", 3])
def test_the_severity_curve_starts_clean_and_needs_two_severities(report, severity):
    panels = first_chart(report(severity=severity), "severity")
    assert list(panels) == ["nll", "pssr"]
    assert values(panels["pssr"]) == [f"{level}: {level + 2}.00%" for level in range(6)]
    assert [len(panel.find(".reference")) for panel in panels.values()] == [0, 1]


def test_one_severity_makes_no_curve(report):
    assert report(severity=3, curves=()).find("#severity") == []


def test_alpha_runs_left_to_right_with_a_ring_on_the_choice(report):
    page = report(
        ece={"nll": 0.1, "ls": 0.06, "pssr": 0.02, "pssr-random": 0.05},
        settings=("alpha=10.0", "alpha=1e-05", "alpha=2"),
    )
    panels = first_chart(page, "alpha")
    assert list(panels) == ["pssr", "pssr-random"]
    assert values(panels["pssr"]) == ["1e-05: 3.00%", "2: 2.00%", "10: 4.00%"]
    [ring] = panels["pssr"].find(".ring")
    dots = [float(dot.attributes["cx"]) for dot in panels["pssr"].find("circle") if dot is not ring]
    assert dots[0] < dots[1] == float(ring.attributes["cx"]) < dots[2]


def test_settings_that_differ_beyond_alpha_get_their_own_curves(report):
    settings = "alpha=1 hardness=target", "alpha=2 hardness=target", "alpha=1 hardness=prediction"
    panels = first_chart(report(settings=settings), "alpha")
    assert {name: len(values(panel)) for name, panel in panels.items()} == {
        "pssr hardness=target": 2,
        "pssr hardness=prediction": 1,
    }


@pytest.mark.parametrize("numbers", [[0], [0.5], [0, 4], [0.2, 1], [0.01, 8], [1.5, 3e12]])
def test_an_axis_holds_its_values_with_few_ticks(numbers):
    ticks = spread_axis(numbers).ticks
    assert 2 <= len(ticks) <= 6
    assert ticks[0] <= min(numbers) <= max(numbers) <= ticks[-1]


def test_the_mix_follows_ece_over_the_share_of_hard_samples(report):
    page = report(text="SVTP")
    assert "from IC03 to SVTP, n = 645" in section(page, "mix").text
    assert values(first_chart(page, "mix")["pssr"]) == ["0: 2.00%", "50: 3.00%", "100: 4.00%"]


def test_perplexity_is_set_against_confidence_and_accuracy(report):
    panel = first_chart(report(), "perplexity")["pssr ρ all −0.42, wrong –"]
    assert values(panel) == ["2: 90.00%", "40: 50.00%"]
    assert values(panel, ".open") == ["2: 80.00%", "40: 40.00%"]
    assert values(panel, ".dotted") == ["4: 70.00%", "80: 30.00%"]


def test_confusions_have_true_symbols_as_rows_and_the_gap_last(report):
    confusions = section(report(), "confusions")
    assert ["l U+006C", "i U+0069", "30", "75.00", "62.50"] in confusions.rows()
    assert ["l U+006C", "∅ gap", "10", "25.00", "–"] in confusions.rows()
    cells = {c.text: (c.attributes["x"], c.attributes["y"]) for c in confusions.find("rect")}
    assert cells == {"l read as i: 30": ("0", "10"), "l read as ∅: 10": ("20", "10")}


def test_a_large_alphabet_is_cut_to_its_most_confused_symbols(report):
    pairs = [(f"U+{0x4E00 + i:X}", f"U+{0x6000 + i:X}", i + 1, 1, 0.5) for i in range(500)]
    confusions = section(report(confusions=pairs), "confusions")
    assert [int(cell.text.split()[-1]) for cell in confusions.find("rect")] == [
        *range(500, 480, -1)
    ]
    assert "Of the 1,000 symbols with errors, these are the 40 most confused." in confusions.text


def test_unseen_symbols_get_stand_ins_and_markup_stays_text(report):
    pairs = [("U+0020", "U+003C", 3, 1, 0.5), ("U+0301", "U+202E", 2, 1, 0.5)]
    [section] = report(confusions=pairs).find("#confusions")
    assert section.texts(".symbol") == ["␣", "<", "◌\u0301", "□"]


def test_a_symbol_that_is_no_code_point_is_refused(report):
    with pytest.raises(InputError, match=r"confusions\.csv, line 2: true can't be 'a'"):
        report(confusions=[("a", "U+0069", 3, 1, 0.5)])


@pytest.mark.parametrize(
    ("facts", "counterpart", "ece"),
    [
        ({}, "TRBA", "3.88"),
        ({"use": "master"}, "MASTER", "3.00"),
        ({"head": "ctc"}, "TRBC", "2.73"),
    ],
)
def test_a_model_is_set_beside_the_papers_nearest(report, facts, counterpart, ece):
    published = section(report(facts=facts), "published")
    assert published.texts("h3") == [f"attention beside the paper's {counterpart}"]
    [base] = [row for row in published.find("table")[0].find("tr") if row.text.startswith("base")]
    assert base.texts(".paper") == [ece, "0.81", "1.3"]
    assert base.texts("td")[::2] == [
        "12.00 (1.23) [11.50, 12.50]",
        "4.00 (1.23) [3.50, 4.50]",
        "1.38",
    ]


def test_what_only_one_side_has_is_a_dash(report):
    clean, blurred = section(report(), "published").find("table")
    rows = {row[0]: row[1:3] for row in clean.rows()}
    assert (rows["casls"], rows["ls"][1]) == (["–", "1.02"], "–")
    assert ["pssr", "60.00 [59.50, 60.50]", "42.29"] in blurred.rows()


def test_the_difference_in_scale_is_stated(report):
    assert report(synthetic_test=True).texts(".scale") == [
        "The paper's TRBA, with 49.6 million parameters, was trained on about 14 million synthetic "
        "images and tested on 8,539 real crops. Ours is another architecture with the same head. "
        "It has 1,234,567 parameters (40 times fewer), saw 400,000 synthetic samples before "
        "fine-tuning, and was tested on 8,532 synthetic samples."
    ]
    [same] = report(facts={"use": "trba", "parameters": 49_555_182}).texts(".scale")
    assert "Ours has 49,555,182 parameters (about as many)," in same
    [chinese] = report(source="chinese").texts(".scale")
    assert "million" not in chinese
    assert "1,234,567 parameters, saw" in chinese


def test_an_ensembles_scores_are_judged_and_a_skipped_source_says_why(report):
    [section] = report(ece={"nll": 0.1, "pssr": 0.02}).find("#uncertainty")
    row = section.row("mutual information of 3 seeds")
    assert (row["AUROC"], row["ECE (floor)"]) == ("70.00 [69.50, 70.50]", "–")
    assert row["Change in AUROC"].startswith("worse, −10.00")
    assert section.texts(".skipped") == [
        "No Monte Carlo dropout for nll and pssr: the model has no active dropout."
    ]
