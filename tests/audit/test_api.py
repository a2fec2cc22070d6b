"""The names of `import seqcal`."""

import subprocess
import sys

import numpy as np
import pytest

import seqcal


def test_importing_loads_nothing_until_it_is_used():
    script = """
import sys, seqcal
assert "numpy" not in sys.modules
assert seqcal.metrics.ece([0.25], [1]) == 0.75
for name in seqcal.__all__:
    getattr(seqcal, name)
assert all(map(callable, (seqcal.audit, seqcal.calibrate, seqcal.evaluate)))
assert not {"torch", "snakemake"} & set(sys.modules) and not hasattr(seqcal, "absent")
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_arrays_are_sliced_by_name():
    result = seqcal.evaluate([0.9, 0.8, 0.7], [1, 0, 1], slices={"kind": ["a", "b", "a"]})
    found = {name: (e.n, e.metrics["accuracy"].value) for name, e in result.slices["kind"].items()}
    assert found == {"a": (2, 1), "b": (1, 0)}


def test_class_logits_are_judged_by_their_labels():
    logits = seqcal.scores.ClassLogits(np.log([[0.8, 0.2], [0.4, 0.6]]))
    metrics = seqcal.evaluate(logits, labels=[0, 0]).metrics
    assert metrics["accuracy"].value == 0.5
    assert metrics["class_brier"].value == pytest.approx(0.04 + 0.36)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no labels"),
        ({"labels": [0, 1]}, "class logits with `labels`"),
        ({"correct": [1, 0], "slices": {"kind": ["a"]}}, "kind has shape"),
        ({"correct": [1, 0], "slices": ["kind"]}, "no category 'kind'"),
        ({"correct": [1, 0], "groups": [1.0, np.nan]}, r"groups\[1\]"),
        ({"correct": [1, 0], "top": 2}, "need class logits"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(options, message):
    with pytest.raises(seqcal.InputError, match=message):
        seqcal.evaluate([0.9, 0.8], **options)
