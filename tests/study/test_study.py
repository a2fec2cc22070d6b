import numpy as np
import pytest
from scipy import stats

from seqcal.metrics import Estimate
from seqcal.predictions import Predictions
from seqcal.study.choice import choose
from seqcal.study.compare import comparison_rows
from seqcal.study.confusions import confusion_rows
from seqcal.study.mix import mix_rows
from seqcal.study.perplexity import perplexity_rows
from seqcal.study.rows import read_rows, write_rows
from seqcal.study.seeds import over_seeds
from seqcal.study.split import in_check_split
from seqcal.study.summary import summary_rows
from seqcal.study.sweep import on_edge

N = 2000
IDS = [f"set/{number}" for number in range(N)]
HALF_RIGHT = np.arange(N) % 2 == 0


def predictions(confidence, correct=HALF_RIGHT, datasets=None, texts=IDS):
    return Predictions(IDS, datasets, texts, IDS, correct, {"none": np.broadcast_to(confidence, N)})


def test_the_check_split_is_a_quarter_decided_by_each_id_alone():
    check = in_check_split(IDS)
    assert check.mean() == pytest.approx(0.25, abs=0.03)
    assert (in_check_split(IDS[::-3]) == check[::-3]).all()


def test_the_check_split_has_no_say_in_the_choice():
    check = in_check_split(IDS)
    best_outside_it = predictions(np.where(check, 1.0, 0.5))
    assert choose({"best overall": predictions(0.56), "right": best_outside_it}) == "right"


def test_an_edge_is_the_least_or_most_of_a_number_that_varies():
    grid = [{"alpha": a, "easy": 1.0, "kind": kind} for a in (0.1, 0.5, 1.0) for kind in "ab"]
    assert [on_edge(setting, grid) for setting in grid[::2]] == [True, False, True]


def test_without_sampling_error_the_interval_over_seeds_is_students():
    values = [0.50, 0.53, 0.51]
    joined = over_seeds([Estimate(value, value, value) for value in values], [values], 0.95)
    assert joined[1:] == pytest.approx(
        stats.t.interval(0.95, 2, np.mean(values), stats.sem(values))
    )


def test_the_interval_over_seeds_covers_the_truth():
    random, covered = np.random.default_rng(0), 0
    for _ in range(1500):
        values = (random.normal(0, 1) + random.normal(0, 1.5, 3)).tolist()
        _, low, high = over_seeds([Estimate(v, v - 1.96, v + 1.96) for v in values], [values], 0.95)
        covered += low <= 0 <= high
    assert 0.93 < covered / 1500 < 0.98


def test_a_summary_has_one_row_for_all_seeds():
    shared = [
        "benchmark",
        "model",
        "method",
        "setting",
        "calibrator",
        "dataset",
        "condition",
        "severity",
        "metric",
        "n",
    ]
    rows = [dict.fromkeys(shared, "x") | dict(value=v, low=v, high=v) for v in (0.2, 0.3, 0.4)]
    (row,) = summary_rows(rows)
    assert (row["value"], row["sd"], row["seeds"]) == pytest.approx((0.3, 0.1, 3))


def test_a_difference_that_seeds_disagree_on_is_within_noise():
    def interval(confidences):
        methods = {"nll": [predictions(0.75)], "new": [*map(predictions, confidences)]}
        rows = comparison_rows(methods)
        row = next(r for r in rows if (r["method"], r["metric"]) == ("new", "ece"))
        assert row["value"] == pytest.approx(-0.1)
        return row["low"], row["high"]

    assert interval([0.649, 0.65, 0.651])[1] < 0
    assert interval([0.55, 0.65, 0.75])[1] > 0


def test_f_vis_and_p_vis():
    readings = [("lot", "1ot", [0.6, 1, 1]), ("l", "1", [0.8]), ("l", "i", [0.5]), ("al", "a", [1])]
    rows = [tuple(row.values()) for row in confusion_rows([*readings, ("l", "l", [1.0])])]
    assert rows == [
        ("U+006C", "U+0031", 2, 0.5, pytest.approx(0.7)),
        ("U+006C", "", 1, 0.25, None),
        ("U+006C", "U+0069", 1, 0.25, 0.5),
    ]


def test_mixes_keep_their_size_and_move_from_easy_to_hard():
    datasets = np.array(["easy"] * 1000 + ["other"] * 500 + ["hard"] * 500)
    rows = mix_rows(predictions(0.9, datasets == "easy", datasets), "easy", "hard")
    accuracies = [(row["value"], row["n"]) for row in rows if row["metric"] == "accuracy"]
    assert accuracies == [(share, 500) for share in (1, 0.8, 0.6, 0.4, 0.2, 0)]


def test_perplexity_bins_and_their_rank_correlation():
    random = np.random.default_rng(0)
    perplexity = random.integers(1, 60, N).astype(float)
    confidence = 1 / (perplexity + 20 * random.random(N))
    known = dict(zip(IDS[1:], perplexity[1:], strict=True))
    rows = list(perplexity_rows(predictions(confidence), known))
    every = [row for row in rows if row["subset"] == "all"]
    assert len(every) == 8 and sum(row["n"] for row in every) == N - 1
    assert every[0]["spearman"] == pytest.approx(stats.spearmanr(perplexity[1:], confidence[1:])[0])
    assert {row["accuracy"] for row in rows if row["subset"] == "wrong"} == {0}


def test_a_name_cannot_become_a_formula_and_numbers_pass_through_again(tmp_path):
    write_rows(tmp_path / "a.csv", [{"name": "=1+1", "value": -1e-05}], "name value")
    write_rows(tmp_path / "b.csv", read_rows(tmp_path / "a.csv"), "name value")
    assert (tmp_path / "b.csv").read_text() == "name,value\n'=1+1,-1e-05\n"
