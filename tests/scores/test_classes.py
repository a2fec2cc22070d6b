import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import torch
from scipy.special import log_softmax, logsumexp, softmax
from scipy.stats import entropy

from seqcal.errors import InputError
from seqcal.scores import ClassLogits, Scores


def logits(items=300, classes=7, dtype=np.float64):
    return (4 * np.random.default_rng(0).standard_normal((items, classes))).astype(dtype)


@pytest.mark.parametrize(("classes", "dtype"), [(2, "f8"), (7, "f2"), (1000, "f4"), (1000, "f2")])
def test_scores_agree_with_scipy(classes, dtype):
    values = logits(classes=classes, dtype=dtype)
    exact, scored = values.astype(float), ClassLogits(values)
    ranked = np.sort(softmax(exact, axis=1))
    assert scored.predicted.tolist() == exact.argmax(1).tolist()
    assert scored.score() == pytest.approx(ranked[:, -1], rel=1e-6)
    assert scored.score("margin") == pytest.approx(ranked[:, -1] - ranked[:, -2], abs=1e-6)
    certainty = 1 - entropy(ranked, axis=1, base=classes)
    assert scored.score("entropy") == pytest.approx(certainty, abs=1e-6)
    squashed = 2 * scored.score("energy") - 1
    assert squashed / (1 - abs(squashed)) == pytest.approx(logsumexp(exact, axis=1), rel=1e-6)
    for temperature in (0.125, 3):
        expected = log_softmax(exact / temperature, axis=1)
        assert scored.log_confidence(temperature) == pytest.approx(expected.max(1), abs=1e-5)
        assert np.allclose(scored.probabilities(temperature), np.exp(expected))
    assert np.array_equal(values, logits(classes=classes, dtype=dtype))


@pytest.mark.parametrize(
    ("convert", "scale"), [(log_softmax, None), (log_softmax, "log"), (softmax, "probability")]
)
def test_every_scale_gives_the_same_scores(convert, scale):
    raw, other = ClassLogits(logits()), ClassLogits(convert(logits(), axis=1), scale=scale)
    assert other.log_confidence(2) == pytest.approx(raw.log_confidence(2))
    for name, values in raw.features().items():
        assert other.features()[name] == pytest.approx(values)
    with pytest.raises(InputError, match="energy needs raw logits"):
        other.score("energy")


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_probabilities_must_be_declared(dtype):
    rows = torch.tensor(logits(classes=500)).softmax(1).to(dtype)
    with pytest.raises(InputError, match="--scale probability"):
        ClassLogits(rows)
    declared = ClassLogits(rows, scale="probability").score()
    assert declared == pytest.approx(rows.double().amax(1).numpy(), abs=0.01)
    assert ClassLogits(rows, scale="logit").score().max() < 0.01


def test_confidences_near_one_stay_apart():
    rows = np.full((2, 1000), -np.inf, np.float32)
    rows[:, :2] = [[30, 0], [31, 0]]
    assert -ClassLogits(rows).log_confidence() == pytest.approx(np.exp([-30, -31]), 1e-6, 0)


@pytest.mark.parametrize("mask", [-np.inf, np.finfo(np.float32).min, np.finfo(float).min])
def test_masked_classes_have_no_probability(mask):
    scored = ClassLogits([[0, np.log(3), mask], [mask, 5, mask]])
    assert np.exp(scored.log_confidence(0.5)) == pytest.approx([0.9, 1])
    assert scored.score("margin") == pytest.approx([0.5, 1])
    assert scored.probabilities(0.5)[:, 2].tolist() == [0, 0]
    assert np.isfinite(list(scored.features().values())).all()


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("wrap", [lambda rows: rows, list])
def test_takes_bfloat16_tensors_with_gradients(device, wrap):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    rows = torch.tensor(logits(), device=device, requires_grad=True).bfloat16()
    expected = rows.double().softmax(1).amax(1).tolist()
    assert ClassLogits(wrap(rows)).score() == pytest.approx(expected)


def test_a_selection_scores_as_its_rows_alone_do():
    values = logits(classes=1000, dtype="f4")
    whole = ClassLogits(values)
    for rows in ([5, 2, 2], slice(10, 200), values[:, 0] > 0):
        alone = ClassLogits(values[rows])
        for temperature in np.linspace(0.5, 2, 40):
            found = whole[rows].log_confidence(temperature)
            assert np.array_equal(found, alone.log_confidence(temperature))
    assert whole[10:][[1]].predicted == values[11].argmax()


def test_needs_little_memory_beside_the_logits():
    values = np.tile(logits(100, 1000, "f4"), (100, 1))
    tracemalloc.start()
    scored = ClassLogits(values)[1000:]
    scored.log_confidence(2), scored.features()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 8


def test_another_score_becomes_the_confidence():
    scored = ClassLogits([[0, np.log(3)]])
    assert scored.scored_by("max_softmax").kind == "classes"
    assert np.exp(scored.scored_by("margin").log_confidence()) == pytest.approx([0.5])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ClassLogits([[1, 2], [np.nan, 3]]), r"logits\[1\] holds NaN"),
        (lambda: ClassLogits([[1, np.inf]]), r"logits\[0\] holds"),
        (lambda: ClassLogits([[-np.inf, -np.inf]]), "nothing but -inf"),
        (lambda: ClassLogits([1, 2]), r"must be \[items, classes\]"),
        (lambda: ClassLogits([[1], [2]]), "columns 0 and z"),
        (lambda: ClassLogits([[1, 2], [2]]), "unequal length"),
        (lambda: ClassLogits(np.empty((0, 3))), "no items"),
        (lambda: ClassLogits([["1", "2"]]), "must hold numbers"),
        (lambda: ClassLogits([[1.5, -0.5]], scale="probability"), "negative value"),
        (lambda: ClassLogits([[-1, -2]], scale="log"), "do not sum to 1"),
        (lambda: ClassLogits([[1, 2]], scale="probabilities"), "did you mean 'probability'"),
        (lambda: ClassLogits([[1, 2]]).score("margins"), "did you mean 'margin'"),
        (lambda: ClassLogits([[1, 2]]).log_confidence(0), "must be positive"),
        (lambda: ClassLogits([[1, 2]]).log_confidence([1, 2]), "only a decoder's steps"),
        (lambda: Scores([0.5, 96]), r"confidence\[1\] is 96"),
        (lambda: Scores([0.5], {"width": [np.nan]}), r"width\[0\] is nan"),
        (lambda: Scores([0.5], {"width": [1, 2]}), "width has 2 values"),
        (lambda: Scores([0.5]).log_confidence(2), "needs logits"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_plain_scores_keep_their_features_in_a_selection():
    chosen = Scores([0, 0.5, 1], {"width": [7, 8, 9]})[[2, 0]]
    assert chosen.log_confidence().tolist() == [0, -np.inf]
    assert chosen.features()["width"].tolist() == [9, 7]


def test_scoring_imports_no_heavy_library():
    code = "import sys, seqcal.scores; sys.exit(bool({'torch', 'scipy'} & sys.modules.keys()))"
    subprocess.run([sys.executable, "-c", code], check=True)
