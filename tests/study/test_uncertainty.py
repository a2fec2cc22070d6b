import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from seqcal.predictions import Predictions
from seqcal.study.uncertainty import uncertainty_rows


def test_each_score_is_paired_with_the_plain_one_and_only_probabilities_have_an_ece():
    plain, telling, draw = np.random.default_rng(0).random((3, 500))
    correct = draw < telling
    scores = {"none": plain, "dropout_entropy": telling, "dropout_mean_probability": telling}
    read = Predictions([], np.array([]), [], [], correct, scores)
    rows = {
        (row["score"], row["quantity"], row["metric"]): row
        for row in uncertainty_rows(read, {"dropout": 8}, sets=1)
    }
    change = rows["entropy", "change", "auroc"]
    gain = roc_auc_score(correct, telling) - roc_auc_score(correct, plain)
    assert change["value"] == pytest.approx(gain) and change["low"] > 0 and change["members"] == 8
    assert {key[0] for key in rows if key[2] == "ece"} == {"confidence", "mean_probability"}
