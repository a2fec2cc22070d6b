"""Archives of pages and of ensembles, through the commands."""

import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import entropy

from seqcal.errors import InputError

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(3, size=600)
STACK = 2 * np.eye(3)[LABELS] + RANDOM.normal(size=(3, 600, 3))
PAGES, COUNTS = STACK.swapaxes(0, 1), np.arange(600) % 3 + 1


def metrics(result):
    return {name: each["value"] for name, each in json.loads(result.stdout)["metrics"].items()}


def test_rvl_cdip_gives_the_published_accuracies(seqcal):
    if "SEQCAL_DATA" not in os.environ:
        pytest.skip("needs SEQCAL_DATA")
    folder = Path(os.environ["SEQCAL_DATA"], "documents", "rvl_cdip")
    files = (str(folder / f"dit_{page}_page.npz") for page in ("first", "second", "last"))
    chosen, bounds = seqcal("pages", *files).stdout.split("Upper bounds")
    for text, rows in (
        (chosen, ["first 91.291", "second 87.295", "last 85.091"]),
        (bounds, ["first+second 93.795", "first+last 93.675", "second+last 89.709"]),
        (bounds, ["first+second+last 94.454"]),
    ):
        printed = [" ".join(line.split()[:2]) for line in text.splitlines()]
        assert set(rows) <= set(printed)


def test_a_file_for_each_page_is_read_as_one_file_of_pages(seqcal):
    np.savez("all.npz", logits=PAGES[:60], page_counts=3, labels=LABELS[:60])
    for page in range(3):
        np.savez(f"{page}.npz", logits=PAGES[:60, page], labels=LABELS[:60])
    result = json.loads(seqcal("pages", "all.npz", "--json").stdout)
    assert result == json.loads(seqcal("pages", "0.npz", "1.npz", "2.npz", "--json").stdout)
    right = PAGES[:60].argmax(axis=2) == LABELS[:60, None]
    assert result["strategies"]["last"]["accuracy"]["value"] == right[:, 2].mean()
    assert result["upper_bounds"]["first+last"]["value"] == right[:, [0, 2]].any(axis=1).mean()
    assert not result["upper_bounds"].keys() & result["strategies"].keys()


def test_pages_are_calibrated_combined_and_applied_only_as_they_were_fitted(seqcal):
    np.savez("p.npz", logits=PAGES, page_counts=COUNTS, labels=LABELS)
    how = ["--combine", "soft_voting", "--page-temperature", "0.5", "--page-temperature", "2"]
    tempered = softmax(PAGES / [[0.5], [2], [2]], axis=2)
    mean = np.array([each[:count].mean(0) for each, count in zip(tempered, COUNTS, strict=True)])
    found = metrics(seqcal("evaluate", "p.npz", *how, "--json"))
    assert found["accuracy"] == np.mean(mean.argmax(axis=1) == LABELS)
    assert found["mean_confidence"] == pytest.approx(mean.max(axis=1).mean())

    seqcal("calibrate", "p.npz", *how, "--use", "temperature", "--out", "c.json")
    seqcal("apply", "c.json", "p.npz", "--out", "s.csv")
    rows = csv.DictReader(Path("s.csv").read_text().splitlines())
    assert [int(row["prediction"]) for row in rows] == mean.argmax(axis=1).tolist()
    with pytest.raises(InputError, match=r"soft_voting at temperatures 0.5, 2.*pages by first"):
        seqcal("apply", "c.json", "p.npz", "--combine", "first", "--out", "s.csv")


def test_mutual_information_serves_as_a_confidence_in_every_command(seqcal):
    np.savez("e.npz", logits=STACK, members=3, labels=LABELS)
    each = softmax(STACK, axis=2)
    nats = entropy(each.mean(axis=0), axis=1) - entropy(each, axis=2).mean(axis=0)
    score = ["--score", "mutual_information"]
    found = metrics(seqcal("evaluate", "e.npz", *score, "--json"))
    assert found["mean_confidence"] == pytest.approx(1 - nats.mean() / np.log(3))
    assert found["accuracy"] == np.mean(each.mean(axis=0).argmax(axis=1) == LABELS)
    seqcal("calibrate", "e.npz", *score, "--max-error", "0.1", "--out", "c.json")
    assert json.loads(seqcal("apply", "c.json", "e.npz", "--out", "s.csv", "--json").stdout)[
        "accepted"
    ]
    seqcal("audit", "e.npz", *score, "--out", "a.html")
    assert "Confident mistakes" in Path("a.html").read_text("utf-8")


@pytest.mark.parametrize("kind", [{"blank": 0}, {"end": 0, "tokens": [[1], [2]]}])
def test_an_ensemble_of_recognisers(seqcal, kind):
    members = [[[[0.1, 0.8, 0.1]], [[0.1, 0.2, 0.7]]], [[[0.1, 0.4, 0.5]], [[0.05, 0.05, 0.9]]]]
    np.savez(
        "e.npz",
        logits=np.log(members),
        members=2,
        alphabet=["a", "b"],
        references=["a", "a"],
        **kind,
    )
    found = metrics(seqcal("evaluate", "e.npz", "--json"))
    assert (found["accuracy"], found["mean_confidence"]) == pytest.approx((0.5, (0.6 + 0.8) / 2))


def test_the_canonical_error_is_added_on_request(seqcal):
    np.savez("c.npz", logits=np.tile([0.7, 0.3], (2000, 1)), labels=np.arange(2000) % 2)
    found = metrics(seqcal("evaluate", "c.npz", "--scale", "probability", "--canonical", "--json"))
    assert found["canonical_error"] == pytest.approx(np.hypot(0.2, 0.2), abs=0.001)


OF_PAGES = {"logits": PAGES, "page_counts": COUNTS}


@pytest.mark.parametrize(
    ("arrays", "command", "message"),
    [
        (OF_PAGES, "evaluate x.npz", "x.npz: it holds pages. Say how to --combine"),
        (OF_PAGES, "evaluate x.npz --combine first+last", "x.npz: .*upper bound"),
        (OF_PAGES, "evaluate x.npz --combine last --page-temperature 0", "must be positive"),
        (OF_PAGES | {"page_counts": 4}, "pages x.npz", r"x.npz: page_counts\[0\] is 4"),
        (OF_PAGES | {"members": 600}, "pages x.npz", "can't go with 'members'"),
        (OF_PAGES, "pages one.npz x.npz", "x.npz: .*give it alone"),
        (OF_PAGES, "evaluate one.npz --combine first", "one.npz: .*no array 'page_counts'"),
        (OF_PAGES, "evaluate t.csv --page-temperature 2", "--page-temperature does not apply"),
        (OF_PAGES, "evaluate t.csv --canonical", "needs class logits"),
        ({"logits": STACK}, "evaluate x.npz", "ensemble also needs 'members'"),
        ({"logits": PAGES, "members": 3}, "evaluate x.npz", "Members come first"),
        ({"logits": STACK[1, :9]}, "pages one.npz x.npz", r"x.npz: .*shape \(9, 3\)"),
        ({"logits": STACK[1], "labels": LABELS[::-1]}, "pages one.npz x.npz", "same order"),
        ({"logits": np.hstack(STACK)}, "evaluate x.npz --canonical", "at most 5 classes"),
    ],
)
def test_bad_input_is_refused(seqcal, arrays, command, message):
    np.savez("x.npz", **{"labels": LABELS} | arrays)
    np.savez("one.npz", logits=STACK[0], labels=LABELS)
    Path("t.csv").write_text("confidence,correct\n0.5,1\n")
    with pytest.raises(InputError, match=message):
        seqcal(*command.split())
