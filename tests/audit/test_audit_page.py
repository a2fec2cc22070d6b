"""The audit page, for models whose faults are known."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

import seqcal
from seqcal import Predictions

from ..report.conftest import Page

HOSTILE = '"><script src=//x.test>\u202e\x1b'


@pytest.fixture
def audit(tmp_path):
    def parse(*given, **options):
        seqcal.audit(*given, out=tmp_path / "audit.html", **{"use": "platt", **options})
        return Page((tmp_path / "audit.html").read_text(encoding="utf-8")).root

    return parse


def section(page, name):
    return page.find(f"#{name}")[0]


def figure(cell):
    return float(re.search(r"[+−]?\d+\.\d+", cell)[0].replace("−", "-"))


def overconfident(n=4000, seed=0):
    random = np.random.default_rng(seed)
    confidence = random.beta(5, 0.5, n)
    return confidence, random.random(n) < confidence**3


def test_it_opens_with_the_verdict_and_the_certified_share(audit):
    page = audit([0.99, 0.99, 0.99, 0.9, 0.9] * 2000, [1, 1, 1, 1, 0] * 2000)
    assert [each.attributes["id"] for each in page.find("section")] == (
        "verdict reliability risk fixes slices mistakes metrics sources".split()
    )
    assert page.texts(".headline") == [
        "Confidence is too high: it is off by 16.60 points on average."
    ]
    assert page.texts(".share")[0] in ("59%", "60%")
    row = section(page, "risk").row("model")
    assert (row["Threshold"], figure(row["Error among them, % on the certifying items"])) == (
        "0.99",
        0,
    )


@pytest.mark.parametrize(
    ("correct", "advice"),
    [([1] * 100, r"About [\d,]+ more labelled items"), ([1, 0] * 50, "err too often")],
)
def test_without_a_threshold_it_says_whether_labels_would_help(audit, correct, advice):
    verdict = section(audit([0.9] * 100, correct), "verdict")
    assert verdict.texts(".share") == ["0%"]
    assert re.search(advice, verdict.text)


def test_a_fix_is_judged_on_items_that_it_was_not_fitted_to(audit):
    """Fitted and judged on the same items, both would have an ECE of 0 and a lower Brier score."""
    random = np.random.default_rng(0)
    confidence = random.random(600)
    page = audit(confidence, random.random(600) < confidence, use=["isotonic", "histogram"])
    fixes = section(page, "fixes")
    assert fixes.row("none chosen")
    for name in ("isotonic", "histogram"):
        assert figure(fixes.row(name)["ECE (floor)"]) > 1
        assert figure(fixes.row(name)["Change in Brier"]) > 0


def test_a_real_gain_is_marked(audit):
    row = section(audit(*overconfident()), "fixes").row("platt chosen")
    assert row["Change in ECE"].startswith("better, −")
    assert abs(figure(row["Change in AURC"])) < 0.2


def test_slices_that_cancel_are_pointed_out(audit):
    kinds = ["codes"] * 500 + ["words"] * 500 + ["rare"] * 5
    page = audit([0.8] * 1005, [1, 1, 1, 0, 0] * 100 + [1] * 505, slices={"kind": kinds})
    pair = "codes is overconfident by 20.00 points, and words is underconfident by 20.00"
    assert pair in section(page, "verdict").text
    leanings = {row[0]: row[2] for row in section(page, "slices").rows()[1:]}
    assert leanings == {
        "codes": "▲ overconfident",
        "rare": "within noise",
        "words": "▼ underconfident",
    }


def test_the_most_confident_mistakes_come_first(audit):
    confidence = np.arange(100) / 100
    given = Predictions.from_texts(
        confidence, ["", "a"] * 50, ["a"] * 100, ids=np.arange(100) + 500
    )
    rows = section(audit(given), "mistakes").rows()
    assert rows[1:] == [[str(500 + n), f"{n}.00", "(empty)", "a"] for n in range(98, 58, -2)]


def test_long_texts_are_shown_where_they_differ(audit):
    texts = [f"{'a' * 500} {word} {'z' * 500}" for word in ("seen", "meant")]
    row = section(audit(Predictions.from_texts([0.9], texts[:1], texts[1:])), "mistakes").rows()[1]
    assert ("seen" in row[2], "meant" in row[3], len(row[2]) < 200) == (True, True, True)


def test_the_users_text_stays_text_and_nothing_is_fetched(audit):
    given = Predictions.from_texts(
        [0.9, 0.8], [HOSTILE, "x" * 10**5], ["", HOSTILE], ids=[HOSTILE, "b"],
        categories={HOSTILE: [HOSTILE, ""]}, group=HOSTILE, notes=[HOSTILE],
    )  # fmt: skip
    page = audit({HOSTILE: given}, slices=[HOSTILE])
    assert not page.find("script")
    assert not any("src" in each.attributes for each in page.walk())
    assert all(link.attributes["href"].startswith("#") for link in page.find("a"))
    assert not {"\u202e", "\x1b"} & set(page.text)
    assert section(page, "mistakes").rows()[1][2] == r'"><script src=//x.test>\u202e\x1b'
    assert len(page.text) < 30_000


def test_the_order_of_the_rows_changes_nothing(audit):
    confidence, correct = overconfident(1000)
    rows = np.arange(1000)

    def text(rows):
        given = Predictions(confidence[rows].round(2), correct[rows], ids=rows)
        return audit(given, groups=rows // 4, slices={"odd": rows % 2}, max_error=0.2).text

    assert text(rows) == text(np.random.default_rng(1).permutation(rows))


def test_the_page_does_not_grow_with_the_items(audit, tmp_path):
    audit(*overconfident(200_000), use="none")
    assert (tmp_path / "audit.html").stat().st_size < 60_000


def test_models_are_paired_only_where_their_items_are_the_same(audit):
    confidence, correct = overconfident(1000)
    ids, back = np.arange(1000), slice(None, None, -1)
    better = correct.copy()
    better[np.flatnonzero(~correct)[:20]] = True
    models = {
        "first": Predictions(confidence, correct, ids=ids, references=ids),
        "shuffled": Predictions(confidence[back], better[back], ids=ids[back]),
        "in order": Predictions(confidence, better, references=ids),
        "others": Predictions(confidence, better, ids=ids + 1),
        "renumbered": Predictions(confidence, better, ids=ids, references=ids + 1),
        "nameless": Predictions(confidence, better),
        "fewer": Predictions(confidence[1:], better[1:], ids=ids[1:]),
    }
    rows = section(audit(models, use="none"), "comparison").find("table")[1].rows()[1:]
    # Two points would be within noise, were the items not matched.
    assert [row[2].partition(" [")[0] for row in rows[:2]] == ["better, +2.00"] * 2
    assert all(row[1].startswith("Not paired") and len(row) == 2 for row in rows[2:])


def test_real_logits_of_two_pages(audit):
    folder = Path(os.environ.get("SEQCAL_DATA", "absent")) / "documents" / "rvl_cdip"
    if not folder.is_dir():
        pytest.skip("needs the DiT logits under SEQCAL_DATA")
    models = {n: seqcal.read_predictions(folder / f"dit_{n}_page.npz") for n in ("first", "last")}
    compared = section(audit(models, use="temperature"), "comparison").find("table")
    assert [figure(compared[0].row(name)["Accuracy"]) for name in models] == [91.29, 85.09]
    assert compared[1].row("last")["Accuracy"].startswith("worse, −6.20")
