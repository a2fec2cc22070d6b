"""What the page shows, and what it leaves out."""

import re
import subprocess
import sys

import pytest

from seqcal.errors import InputError
from seqcal.report.colours import palette
from seqcal.report.page import write_report
from seqcal.report.sections import SECTIONS

MARKUP = "<img src=x onerror=\"go('é字')\">&amp;{{ 7 }}</pre>"


def section(page, name):
    [element] = page.find(f"#{name}")
    return element


def test_only_synthetic_test_data_gets_the_banner(report):
    [banner] = report(synthetic_test=True).texts(".banner")
    assert banner.startswith("The benchmark english is a synthetic demonstration.")
    assert report(synthetic_test=False).find(".banner") == []


def test_results_are_in_percent_with_intervals_and_floors(report):
    plain, scaled = (table.row("pssr") for table in section(report(), "results").find("table"))
    assert plain == {
        "Method": "pssr",
        "ECE (floor)": "2.00 (1.23) [1.50, 2.50]",
        "Accuracy": "60.00 [59.50, 60.50]",
        "Confidence": "62.00 [61.50, 62.50]",
        "ACE": "7.77 [7.27, 8.27]",
        "MCE": "28.88 [28.38, 29.38]",
        "AURC": "15.55 [15.05, 16.05]",
        "CER": "12.22 [11.72, 12.72]",
        "WER": "33.33 [32.83, 33.83]",
        "Seeds": "1",
        "Setting": "alpha=0.5",
    }
    assert scaled["ECE (floor)"] == "4.00 (1.23) [3.50, 4.50]"


def test_scaling_is_shown_before_and_after_with_the_mean_temperature(report):
    row = section(report(seeds={"pssr": 3}), "temperature").row("pssr")
    assert row["ECE (floor) before"] == "2.00 (1.23) [1.50, 2.50]"
    assert row["ECE (floor) after"] == "4.00 (1.23) [3.50, 4.50]"
    assert row["ACE before"] == row["ACE after"] == "7.77 [7.27, 8.27]"
    assert (row["T"], row["T range over seeds"]) == ("1.50", "1.38 to 1.62")


def test_each_seed_is_shown_beside_the_mean_and_spread(report):
    page = report(seeds={"nll": 2, "pssr": 3})
    ece = {row[0]: row[1:6] for row in section(page, "seeds").rows()}
    assert ece["pssr"] == ["1.80", "2.00", "2.20", "2.00 [1.50, 2.50]", "0.20"]
    assert ece["base"] == ["12.00", "–", "–", "12.00 [11.50, 12.50]", "–"]
    assert "one training seed" not in page.text


def test_differences_lie_on_their_own_side_of_zero(report):
    comparisons = section(report(), "comparisons")
    assert comparisons.row("pssr")["ECE minus the control's"] == "−8.00 [−8.50, −7.50]"
    sides = {}
    for row in comparisons.find(".row"):
        zero, dot = row.find(".zero")[0].attributes["x1"], row.find("circle")[0].attributes["cx"]
        sides[row.texts(".method")[0]] = "left" if float(dot[:-1]) < float(zero[:-1]) else "right"
    assert sides == {"base": "right", "ls": "left", "pssr": "left"}


def test_each_dataset_has_a_column_beside_the_pool(report):
    rows = section(report(), "datasets").find("table")[0].rows()
    assert rows[0] == ["Method", "SVT n = 647", "CUTE80 n = 647", "all n = 8,532"]
    assert ["pssr", *["2.00 (1.23) [1.50, 2.50]"] * 3] in rows


@pytest.mark.parametrize(("severity", "words", "ece"), [("mixed", "1 to 5", 4), (3, "3", 5)])
def test_corruptions_are_tabulated_at_the_main_severity(report, severity, words, ece):
    shift = section(report(severity=severity), "shift")
    overview, details = (table.row("pssr") for table in shift.find("table"))
    assert overview["clean ECE (floor)"].startswith("2.00 ")
    assert overview["gaussian blur ECE (floor)"].startswith(f"{ece}.00 ")
    assert details["ECE (floor)"].startswith(f"{ece}.00 ")
    assert details["MCE"].startswith("28.88 ")
    assert shift.texts("summary") == [f"Every metric with gaussian blur, severity {words}"]


def test_a_diagram_draws_the_filled_bins_with_their_counts(report):
    diagram = report().find(".diagram")[0]
    assert diagram.texts("title") == [
        "4 samples: confidence 70.00%, accuracy 50.00%",
        "8,528 samples: confidence 90.00%, accuracy 80.00%",
    ]
    dots = [(float(c.attributes["cx"]), float(c.attributes["cy"])) for c in diagram.find("circle")]
    assert dots == [(70, 50), (90, 20)]
    tops = re.findall(r" ([\d.]+)H", diagram.find(".count")[0].attributes["d"])
    few, many = map(float, tops)
    assert few > many


def test_the_sweep_marks_the_chosen_setting(report):
    settings = [row[1] for row in section(report(), "settings").rows() if row[0] == "pssr"]
    assert settings == ["alpha=0.5 best of 2", "alpha=0.25", "alpha=0.5 chosen"]


@pytest.mark.parametrize(
    ("flag", "warning"), [("on_edge", "edge of its grid"), ("at_bound", "stopped at its limit")]
)
def test_a_search_that_ended_at_its_limit_is_flagged(report, flag, warning):
    assert warning in report(**{flag: True}).text
    assert warning not in report().text


def test_dropped_samples_are_counted_by_reason(report):
    row = section(report(), "samples").rows()[1]
    assert row == ["validation", "IC03", "1,000", "159", "also in a test set: 156 empty label: 3"]


def test_provenance_is_shown(report):
    text = section(report(), "provenance").text
    for fact in ("1,234,567", "400,000", "5 min", "3d4e5f", "c0de42", "numpy 2.1.0", "name: as"):
        assert fact in text


def test_an_imported_model_names_its_file_in_place_of_its_training(report):
    page = report(facts={"imported": "theirs.pth"})
    assert "Imported from theirs.pth" in section(page, "provenance").text
    assert "starts from the weights in theirs.pth" in section(page, "published").text
    assert "None" not in page.text


def test_a_users_method_is_in_every_table_of_methods(report):
    page = report(ece={"nll": 0.1, "pssr": 0.02, "mine": 0.05}, seeds={"mine": 2})
    tables = [table for table in page.find("table") if "Method" in table.find("thead")[0].text]
    assert len(tables) > 10
    assert all(table.row("mine") for table in tables)


def test_every_plot_says_how_to_read_it(report):
    page = report()
    assert sum(len(figure.find("svg")) for figure in page.find("figure")) == len(page.find("svg"))
    assert all(figure.texts("figcaption")[0] for figure in page.find("figure"))


def test_each_method_has_a_colour_of_its_own():
    colours = palette(["base", "pssr", *(f"mine-{index}" for index in range(12))])
    assert len(set(colours.values())) == len(colours) > 14
    assert palette(["pssr"]).items() <= colours.items()


def test_sections_with_nothing_to_show_are_left_out(report):
    empty = "sweeps", "reliability", "confusions", "perplexity", "mix", "published"
    empty += "claims", "automation", "risk", "fixes", "mistakes", "uncertainty"
    page = report(ece={"base": 0.1}, datasets=(), corruptions=(), empty=empty)
    shown = [element.attributes["id"] for element in page.find("section")]
    assert shown == [
        "findings",
        "results",
        "temperature",
        "samples",
        "workflow",
        "provenance",
        "files",
    ]
    assert [a.attributes["href"] for a in page.find("nav")[0].find("a")] == [f"#{s}" for s in shown]


def test_each_model_of_each_benchmark_has_its_own_finding(report):
    page = report(benchmarks=("english", "chinese"), models=("attention", "ctc"))
    titles = [text.partition(" 8,532")[0] for text in section(page, "findings").texts("h3")]
    assert titles == [f"{m} on {b}" for b in ("english", "chinese") for m in ("attention", "ctc")]


def test_users_text_stays_text(report):
    names = dict.fromkeys(["benchmarks", "models", "datasets", "corruptions"], (MARKUP,))
    names |= {"facts": {"use": MARKUP, "imported": MARKUP}, "settings": (f"alpha=1 {MARKUP}",)}
    names |= {"ece": {"nll": 0.1, "pssr": 0.06, MARKUP: 0.02}, "seeds": {MARKUP: 2}}
    page = report(name=MARKUP, text=MARKUP, curves=(MARKUP,), **names)
    assert len(page.find("section")) == len(SECTIONS)
    assert "onerror" not in page.texts("style")[0]
    assert page.find("img") == []
    assert not any("onerror" in element.attributes for element in page.walk())
    assert page.texts("pre") == [f"name: {MARKUP}"]
    assert page.texts(".headline")[0].startswith(f"{MARKUP} is the best")


def test_the_page_loads_nothing_and_links_only_to_copies_beside_it(report, tables, tmp_path):
    folder = tables()
    page = report(folder)
    assert page.find("link") == []
    assert not any("src" in element.attributes for element in page.walk())
    assert "url(" not in page.texts("style")[0]
    links = {a.attributes["href"] for a in page.find("a") if a.attributes["href"][0] != "#"}
    assert links == {path.name for path in folder.iterdir()}
    for name in links:
        assert (tmp_path / "report" / name).read_bytes() == (folder / name).read_bytes()


def test_the_page_may_be_written_among_its_tables(tables):
    folder = tables()
    before = (folder / "metrics.csv").read_bytes()
    write_report(folder, folder / "report.html")
    assert (folder / "report.html").exists()
    assert (folder / "metrics.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[:1], "no results"),
        (lambda lines: [lines[0].replace("low", "lo"), *lines[1:]], "column 'low' is missing"),
        (lambda lines: [lines[0], lines[1].replace("647", "many")], "line 2: n can't be 'many'"),
        (lambda lines: lines + lines[1:], "2 rows have method"),
    ],
)
def test_a_damaged_table_is_refused_and_nothing_is_written(tables, tmp_path, damage, message):
    path = tables() / "summary.csv"
    path.write_text("\n".join(damage(path.read_text().splitlines())))
    with pytest.raises(InputError, match=f"summary.csv.*{message}"):
        write_report(path.parent, tmp_path / "report" / "report.html")
    assert not (tmp_path / "report").exists()


def test_the_report_needs_neither_torch_nor_snakemake():
    code = "import sys, seqcal.report.page; print({'torch', 'snakemake'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
