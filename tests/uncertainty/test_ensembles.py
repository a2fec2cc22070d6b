"""Ensembles against SciPy, torch's CTC loss and values worked by hand."""

import numpy as np
import pytest
import torch
from scipy.special import softmax
from scipy.stats import entropy

import seqcal
from seqcal.errors import InputError
from seqcal.uncertainty import (
    ClassEnsemble,
    CtcEnsemble,
    DecoderEnsemble,
    entropies,
    log_mean_probability,
)


def stack(*shape, seed=0):
    random = np.random.default_rng(seed)
    return 2 * random.normal(size=shape[1:]) + random.normal(size=shape)


def split(probabilities):
    total, expected = (
        entropy(probabilities.mean(0), axis=-1),
        entropy(probabilities, axis=-1).mean(0),
    )
    return np.array([total, expected, total - expected])


@pytest.mark.parametrize("classes", [5, 300])
def test_classes_match_scipy(classes):
    logits = stack(4, 200, classes)
    probabilities = softmax(logits, axis=2)
    ensemble, nats = ClassEnsemble(torch.tensor(logits)), split(probabilities)
    assert ensemble.probabilities() == pytest.approx(probabilities.mean(0))
    assert np.array(entropies(logits)) == pytest.approx(nats)
    for name, each in zip(("entropy", "expected_entropy", "mutual_information"), nats, strict=True):
        assert ensemble[5:9].score(name) == pytest.approx(1 - each[5:9] / np.log(classes))


def test_shared_doubt_and_disagreement_are_told_apart():
    members = [[[0.5, 0.5], [1, 0]], [[0.5, 0.5], [0, 1]]]
    ensemble = ClassEnsemble(members, scale="probability")
    assert ensemble.score() == pytest.approx([0.5, 0.5])
    assert ensemble.score("entropy") == pytest.approx([0, 0])
    assert ensemble.score("expected_entropy") == pytest.approx([0, 1])
    assert ensemble.score("mutual_information") == pytest.approx([1, 0])
    assert ensemble.score("agreement").tolist() == [1, 0.5]


def test_the_order_of_members_changes_no_digit():
    classes, frames = stack(5, 50, 4), stack(5, 20, 6, 4)
    for kind, logits in ((ClassEnsemble, classes), (CtcEnsemble, frames)):
        one, other = kind(logits), kind(logits[[3, 0, 4, 2, 1]])
        for name in one.score_names:
            assert one.score(name).tolist() == other.score(name).tolist()


def test_sequences_average_their_own_positions_and_never_read_padding():
    logits, lengths = stack(3, 4, 6, 5), [6, 1, 3, 0]
    nats = split(softmax(logits, axis=3))
    for item, length in enumerate(lengths):
        logits[:, item, length:] = np.nan
    wanted = [nats[:, item, :length].mean(axis=1) for item, length in enumerate(lengths[:3])]
    found = np.transpose(entropies(logits, lengths))
    assert found == pytest.approx(np.array([*wanted, [np.log(5)] * 3]))
    scores = CtcEnsemble(logits, lengths).score("mutual_information")
    assert scores == pytest.approx(1 - found[:, 2] / np.log(5))


@pytest.mark.parametrize("temperature", [1.0, 1.7])
def test_ctc_probability_is_the_mean_over_members_of_all_alignments(temperature):
    logits, lengths = stack(3, 30, 7, 4), np.arange(30) % 5 + 3
    ensemble = CtcEnsemble(logits, lengths)
    sizes = [len(each) for each in ensemble.tokens]
    flat = torch.tensor([token for each in ensemble.tokens for token in each])
    losses = [
        torch.nn.functional.ctc_loss(
            member.log_softmax(2).transpose(0, 1), flat, lengths.tolist(), sizes, reduction="none"
        ).numpy()
        for member in torch.tensor(logits / temperature)
    ]
    wanted = np.exp(-np.array(losses)).mean(axis=0)
    assert np.exp(ensemble.log_confidence(temperature)) == pytest.approx(wanted)


def test_ctc_members_that_differ_only_in_timing_agree():
    a, b, blank = [0.01, 0.98, 0.01], [0.01, 0.01, 0.98], [0.98, 0.01, 0.01]
    timing = [[[a, blank, blank]], [[blank, blank, a]], [[blank, a, blank]]]
    ensemble = CtcEnsemble(timing, alphabet="ab", scale="probability")
    assert ensemble.texts == ["a"]  # the mean frames spell nothing
    assert min(ensemble.score()[0], ensemble.score("agreement")[0]) > 0.95
    for odd_one, others, text in ((a, b, "b"), (b, a, "a")):
        split = CtcEnsemble(
            [[[odd_one]], [[others]], [[others]]], alphabet="ab", scale="probability"
        )
        assert split.texts == [text]
        assert split.score() == pytest.approx([1.97 / 3])


def test_a_decoders_strings_are_averaged_whole_not_step_by_step():
    unread = [np.nan] * 3
    sure = [[0.0, 0.9, 0.1], [0.1, 0.1, 0.8], [1.0, 0.0, 0.0], unread]
    unsure = [[0.0, 0.1, 0.9], [0.4, 0.4, 0.2], [0.5, 0.5, 0.0], unread]
    ensemble = DecoderEnsemble(
        [[sure], [unsure]], end=0, tokens=[[1, 2, 0, 0]], alphabet="ab", scale="probability"
    )
    assert ensemble.texts == ["ab"]
    assert ensemble.score() == pytest.approx([(0.72 + 0.01) / 2])
    assert ensemble.token_confidences()[0] == pytest.approx([0.5, 0.37 / 0.5])
    assert ensemble.words()[0][0].confidence == pytest.approx(0.365)
    assert ensemble.score("agreement") == pytest.approx([np.sqrt(0.72 * 0.01) / 0.365])
    nats = split(np.array([sure[:3], unsure[:3]])).mean(axis=1)
    assert ensemble.score("mutual_information") == pytest.approx([1 - nats[2] / np.log(3)])


def test_tiny_and_impossible_strings():
    found = log_mean_probability([[-2000, -np.inf, -np.inf], [-2000, 0, -np.inf]])
    assert found == pytest.approx([-2000, np.log(0.5), -np.inf])
    impossible = CtcEnsemble(stack(2, 1, 1, 3), tokens=[[1, 2]])
    assert impossible.score().tolist() == impossible.score("agreement").tolist() == [0]
    assert all(np.isfinite(each).all() for each in impossible.features().values())


def test_a_calibration_takes_an_ensemble_and_refuses_another_size():
    logits = stack(3, 400, 4, 5)
    tokens = logits.mean(axis=0).argmax(axis=2)
    ensemble = DecoderEnsemble(logits, end=0, tokens=tokens)
    correct = np.random.default_rng(0).random(400) < np.exp(ensemble.log_confidence(0.4))
    calibration = seqcal.calibrate(ensemble, correct, max_error=None)
    assert calibration.apply(ensemble).confidence.mean() == pytest.approx(correct.mean(), abs=0.04)
    assert ensemble.score().mean() < correct.mean() - 0.1
    with pytest.raises(InputError, match=r"mean of 3 members.*mean of 2 members"):
        calibration.apply(DecoderEnsemble(logits[:2], end=0, tokens=tokens))


def with_nan():
    logits = stack(3, 4, 5)
    logits[2, 1, 0] = np.nan
    return logits


REFUSALS = {
    "at least 2 members": lambda: ClassEnsemble(stack(1, 4, 3)),
    r"member 2 .*logits\[1\] holds NaN": lambda: ClassEnsemble(with_nan()),
    "member 1 .*shape differs": lambda: ClassEnsemble([stack(4, 3), stack(4, 2)]),
    r"member 0 .*\[items, classes\]": lambda: ClassEnsemble(stack(4, 3)),
    "declare what they are": lambda: entropies(softmax(stack(2, 4, 3), axis=2)),
    "needs 'tokens'": lambda: DecoderEnsemble(stack(2, 4, 3, 3), end=0, tokens=None),
    "no score 'energy'": lambda: ClassEnsemble(stack(2, 4, 3)).score("energy"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_is_refused(message):
    with pytest.raises(InputError, match=message):
        REFUSALS[message]()
