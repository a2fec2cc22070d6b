"""What the page shows, and what it leaves out."""

import subprocess
import sys

import pytest

from seqcal.errors import InputError
from seqcal.report.page import write_report

MARKUP = "<img src=x onerror=\"go('é字')\">&amp;{{ 7 }}</pre>"


def section(page, name):
    [element] = page.find(f"#{name}")
    return element


def test_only_synthetic_test_data_gets_the_banner(report):
    [banner] = report(synthetic_test=True).texts(".banner")
    assert banner.startswith("This is a synthetic demonstration.")
    assert report(synthetic_test=False).find(".banner") == []


def test_results_are_in_percent_with_intervals_and_floors(report):
    rows = section(report(), "results").find("table")[0].rows()
    plain, scaled = [dict(zip(rows[0], row, strict=True)) for row in rows if row[0] == "pssr"]
    assert plain == {
        "Method": "pssr",
        "ECE (floor)": "2.00 (1.23) [1.50, 2.50]",
        "Accuracy": "60.00 [59.50, 60.50]",
        "Confidence": "62.00 [61.50, 62.50]",
        "ACE": "7.77 [7.27, 8.27]",
        "MCE": "28.88 [28.38, 29.38]",
        "AURC": "15.55 [15.05, 16.05]",
        "T": "",
        "Setting": "alpha=0.5",
    }
    assert (scaled["ECE (floor)"], scaled["T"]) == ("4.00 (1.23) [3.50, 4.50]", "1.38")


def test_each_dataset_has_a_column_beside_the_pool(report):
    rows = section(report(), "datasets").find("table")[0].rows()
    assert rows[0] == ["Method", "SVT n = 647", "CUTE80 n = 647", "all n = 8,532"]
    assert ["pssr", *["2.00 (1.23) [1.50, 2.50]"] * 3] in rows


def test_each_corruption_has_a_column_beside_the_clean_images(report):
    rows = section(report(), "shift").rows()
    assert rows[0] == ["Method", "clean", "gaussian blur severity 1 to 5"]
    assert ["pssr", "2.00 (1.23) [1.50, 2.50]", "4.00 (1.23) [3.50, 4.50]"] in rows


def test_a_diagram_draws_the_filled_bins_with_their_counts(report):
    diagram = report().find(".diagram")[0]
    assert diagram.texts("title") == [
        "4 samples: confidence 70.00%, accuracy 50.00%",
        "8,528 samples: confidence 90.00%, accuracy 80.00%",
    ]
    dots = [(float(c.attributes["cx"]), float(c.attributes["cy"])) for c in diagram.find("circle")]
    assert dots == [(70, 50), (90, 20)]
    few, many = (float(bar.attributes["height"]) for bar in diagram.find(".count"))
    assert 0 < few < many


def test_the_sweep_marks_the_chosen_setting(report):
    settings = [row[1] for row in section(report(), "settings").rows() if row[0] == "pssr"]
    assert settings == ["alpha=0.25", "alpha=0.5 chosen"]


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


def test_sections_with_nothing_to_show_are_left_out(report):
    page = report(ece={"base": 0.1}, datasets=(), corruptions=(), empty=("sweeps",))
    shown = [element.attributes["id"] for element in page.find("section")]
    assert shown == ["findings", "results", "reliability", "samples", "provenance", "files"]
    assert [a.attributes["href"] for a in page.find("nav")[0].find("a")] == [f"#{s}" for s in shown]


def test_each_model_of_each_benchmark_has_its_own_finding(report):
    page = report(benchmarks=("english", "chinese"), models=("attention", "ctc"))
    titles = [text.partition(" 8,532")[0] for text in section(page, "findings").texts("h3")]
    assert titles == [f"{m} on {b}" for b in ("english", "chinese") for m in ("attention", "ctc")]


def test_users_text_stays_text(report):
    names = dict.fromkeys(["benchmarks", "models", "datasets", "corruptions"], (MARKUP,))
    page = report(name=MARKUP, text=MARKUP, ece={"nll": 0.1, MARKUP: 0.02}, **names)
    assert page.find("img") == []
    assert not any("onerror" in element.attributes for element in page.walk())
    assert page.texts("pre") == [f"name: {MARKUP}"]
    assert page.texts(".headline")[0].startswith(f"{MARKUP} is the best")


def test_the_page_loads_nothing_and_links_only_to_copies_beside_it(report, tables, tmp_path):
    folder = tables()
    page = report(folder)
    assert page.find("script") == page.find("link") == []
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
