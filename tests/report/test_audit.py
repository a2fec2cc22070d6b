"""From predictions, through the stages that certify and audit, to the page."""

import json

import numpy as np
import pyarrow as pa
import pytest

from seqcal.calibrators.bundle import write_calibrators
from seqcal.calibrators.decoding import Decoding
from seqcal.calibrators.platt import Platt
from seqcal.calibrators.temperature import Temperature
from seqcal.errors import InputError
from seqcal.pipeline.layout import AUDITED
from seqcal.predictions import read_predictions, write_predictions
from seqcal.report.tables import read_table
from seqcal.scores import Scores
from seqcal.stages.audit import audit
from seqcal.stages.certify import certify
from seqcal.stages.collect import collect
from seqcal.study.threshold import Threshold
from seqcal.thresholds import certified_threshold

# Written, and meant.
AWKWARD = [("=1+1", "007"), ("", "'=1+1"), ("-a", '"NA",\r'), ("<b>", "1e5")]
CONDITIONS = {
    "clean": {"condition": "clean", "severity": 0},
    "gaussian_blur": {"condition": "gaussian_blur", "severity": "mixed"},
}
SCALED = {"temperature": ("temperature", Temperature(temperature=2, at_bound=False))}


def predict(path, size, lean=0.0, harm=0.0, awkward=()):
    """The calibrated confidence is true, but for the datasets' opposite leans and the harm."""
    random = np.random.default_rng(size)
    calibrated = random.uniform(0.3, 0.99, size) ** 0.25
    odd = np.arange(size) % 2 == 1
    correct = random.random(size) < calibrated + np.where(odd, lean, -lean) - harm
    pairs = [*awkward, *(("a", "a" if right else "b") for right in correct[len(awkward) :])]
    calibrated[: len(awkward)] = 1 - np.arange(1, len(awkward) + 1) / 10_000
    texts, labels = map(list, zip(*pairs, strict=True))
    ids, datasets = [f"{n:03d}" for n in range(size)], np.where(odd, "easy", "=hard")
    index = pa.table({"id": ids, "dataset": datasets, "label": labels})
    write_predictions(path, index, texts, np.log(calibrated) / 8, {"temperature": calibrated})


@pytest.fixture
def audited(tables, report, tmp_path):
    def make(check_size, calibrators=SCALED):
        folder, test, check = (
            tables(ece={"nll": 0.1}),
            tmp_path / "test",
            tmp_path / "check.parquet",
        )
        predict(check, check_size)
        predict(test / "clean.parquet", 2000, lean=0.08, awkward=AWKWARD)
        predict(test / "gaussian_blur.parquet", 2000, harm=0.3)
        write_calibrators(tmp_path / "calibrated/calibrator.json", calibrators, Decoding())
        certify(tmp_path / "calibrated", check, tmp_path / "model", 0.1, 0.95)
        parts = [tmp_path / f"v1.0.{table}.csv" for table in AUDITED]
        names = {"benchmark": "english", "model": "attention"}
        audit([test], [check], [tmp_path / "model"], parts, names, ["nll"], [3], CONDITIONS)
        for table, part in zip(AUDITED, parts, strict=True):
            collect([part], folder / f"{table}.csv")
        return report(folder)

    return make


def test_the_threshold_is_shown_with_what_it_does_to_each_set(audited, tmp_path):
    [section] = audited(3000).find("#automation")
    saved = json.loads((tmp_path / "model/threshold.json").read_text())["certificate"]["threshold"]

    def shares(name):
        read = read_predictions(tmp_path / f"{name}.parquet")
        accepted = read.confidence["temperature"] >= saved
        return f"{100 * accepted.mean():.2f}", f"{100 * (~read.correct[accepted]).mean():.2f}"

    certified, realised = ([r for r in t.rows() if r[0] == "nll"] for t in section.find("table"))
    assert float(certified[0][2]) == pytest.approx(saved, rel=1e-5)
    assert tuple(cell.split()[0] for cell in certified[0][3:]) == shares("check")
    assert tuple(row[1].split()[0] for row in realised) == shares("test/clean")
    assert realised[1][2].startswith(f"over, {shares('test/gaussian_blur')[1]} [")
    assert "On the test pool no guarantee is claimed" in section.text


def test_each_calibrator_has_a_threshold_of_its_own_and_one_is_applied(audited, tmp_path):
    audited(3000)
    check = read_predictions(tmp_path / "check.parquet")
    rows = read_table(tmp_path / "tables", "automation").where(split="check", metric="coverage")
    assert {row["calibrator"]: (row["applied"], row["threshold"]) for row in rows} == {
        name: (name != "none", certified_threshold(values, check.correct, 0.1, 0.95).threshold)
        for name, values in check.confidence.items()
    }


def test_the_recipe_is_set_beside_the_others_with_its_share_and_cost(report):
    page = report(recommended=("pssr",))
    [section] = page.find("#automation")
    assert "(after recommended for pssr; after temperature scaling for the rest)" in section.text
    applied, _, compared, clean, blurred = section.find("table")
    assert [row[3][:2] for row in applied.rows()[1:]] == ["50", "50", "50", "60"]
    assert [(row[0], row[1][:5], *row[-2:]) for row in compared.rows()[1:]] == [
        ("pssr", "40.00", "2.00", "1.00"),
        ("pssr + temperature", "50.00", "2.10", "1.05"),
        ("pssr + recommended", "60.00", "3.00", "1.50"),
    ]
    assert [table.row("pssr")["ECE (floor)"][:4] for table in (clean, blurred)] == ["2.00", "4.00"]
    assert [row[0] for row in page.find("#results")[0].find("table")[-1].rows()[1:]] == ["pssr"]


def test_too_few_labels_certify_nothing_and_say_how_many_would(audited, tmp_path):
    page = audited(40)
    [section], needed = page.find("#automation"), Threshold.load(tmp_path / "model")
    assert "Nothing can skip review" in section.text
    assert f"About {needed.certificate.more_labels:,} more labelled items" in section.text
    assert not page.find("#risk")[0].find(".ring")


def test_a_fix_and_opposite_datasets_are_found(audited):
    page = audited(3000)
    assert page.find("#fixes")[0].row("nll + temperature")["Change in ECE"].startswith("better")
    [found] = page.find("#slices")[0].texts("li")
    assert found.startswith("nll, after temperature scaling: =hard is overconfident by")
    assert "easy is underconfident" in found


def test_texts_come_back_as_they_were(audited, tmp_path):
    rows = audited(3000).find("#mistakes")[0].rows()
    assert rows[1:5] == [
        ["000", "99.99", "=1+1", "007"],
        ["001", "99.98", "(empty)", "'=1+1"],
        ["002", "99.97", "-a", '"NA",\\r'],
        ["003", "99.96", "<b>", "1e5"],
    ]
    assert ",=" not in (tmp_path / "tables/mistakes.csv").read_text()


@pytest.mark.parametrize("mapped", [True, False])
def test_the_threshold_is_for_the_raw_confidence_unless_a_fix_can_rerank(audited, tmp_path, mapped):
    platt = Platt.fit([Scores([0.2, 0.4, 0.6, 0.8])], [False, True, False, True])
    page = audited(3000, {"platt": ("platt", platt), **SCALED} if mapped else {})
    assert Threshold.load(tmp_path / "model").calibrator == "none"
    assert "the confidence (uncalibrated) reaches" in page.text


def test_a_damaged_threshold_is_refused(tmp_path):
    (tmp_path / "threshold.json").write_text('{"format_version": 1, "calibrator": "none"}')
    with pytest.raises(InputError, match=r"threshold\.json: not a threshold"):
        Threshold.load(tmp_path)
