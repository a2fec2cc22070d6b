import numpy as np
import pytest
from scipy.special import log_softmax

from seqcal.errors import InputError
from seqcal.scores import DecoderSteps


def writing(tokens, chances, classes=9, **options):
    """One item that writes each token with that probability. Class 0 ends it."""
    rows = np.repeat((1 - np.array(chances))[:, None] / (classes - 1), classes, axis=1)
    rows[range(len(tokens)), tokens] = chances
    return DecoderSteps([rows], end=0, tokens=[tokens], scale="probability", **options)


def test_the_end_token_counts_unless_left_out():
    scored = writing([1, 2, 0, 3], [0.9, 0.8, 0.5, 0.1])
    assert scored.tokens == [[1, 2]]
    assert scored.score() == pytest.approx([0.36])
    assert scored.token_confidences()[0] == pytest.approx([0.9, 0.8])
    assert writing([1, 2, 0], [0.9, 0.8, 0.5], count_end=False).score() == pytest.approx([0.72])
    assert writing([0], [0.7]).score() == pytest.approx([0.7])
    assert writing([0], [0.7], count_end=False).score() == [0]


def test_one_bad_character_shows():
    scored = writing([1, 2, 3, 4], [0.99, 0.98, 0.12, 0.99])
    assert scored.score("product") == pytest.approx([0.11525976])
    assert scored.score("geometric_mean") == pytest.approx([0.11525976**0.25])
    assert scored.score("minimum") == pytest.approx([0.12])
    assert scored.score("margin") == pytest.approx([0.01])
    assert scored.features()["ended"] == [0]


@pytest.mark.parametrize("temperatures", [[1.5], [0.5, 2], [3, 1, 3, 0.5, 1, 2, 9, 9, 9]])
def test_step_temperatures_agree_with_a_plain_loop(temperatures):
    random = np.random.default_rng(0)
    logits, lengths = random.standard_normal((60, 7, 6)), random.integers(1, 8, 60)
    expected = np.zeros(60)
    for item, rows in enumerate(logits):
        for step in range(lengths[item]):
            temperature = temperatures[min(step, len(temperatures) - 1)]
            expected[item] += log_softmax(rows[step] / temperature).max()
            if rows[step].argmax() in (2, 5):
                break
        rows[step + 1 :] = np.nan
    scored = DecoderSteps(logits, lengths, end=[2, -1])
    assert scored.log_confidence(temperatures) == pytest.approx(expected)
    assert scored[::-2].log_confidence(temperatures) == pytest.approx(expected[::-2])


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        (["a", "\u00a0", "b"], {"a": [0, 1], "b": [2, 3]}),
        ([" ", "a", "\t", "\u3000", "b", " "], {"a": [0, 1, 2, 3], "b": [4, 5, 6]}),
        ([" he", "llo", " you"], {"hello": [0, 1], "you": [2, 3]}),
        (["a", "b c", "", "d"], {"ab": [0, 1], "cd": [1, 2, 3, 4]}),
        ([" "], {}),
        ([], {}),
    ],
)
def test_one_score_for_each_word(pieces, words):
    count = len(pieces) + 1
    chances = np.array([0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3][:count])
    scored = writing([*range(1, count), 0], chances, count + 1, alphabet=[*pieces, "?"])
    assert scored.texts[0].split() == list(words)
    expected = [(word, pytest.approx(chances[own].prod())) for word, own in words.items()]
    assert scored.words() == [expected]


def test_a_character_split_between_tokens_stays_in_its_word():
    pieces = [b"", b"a", b" \xe4", b"\xb8", b"\xad"]

    def decode(tokens):
        return b"".join(pieces[each] for each in tokens).decode(errors="replace")

    scored = writing([1, 2, 3, 4], [0.9, 0.8, 0.7, 0.6], alphabet=decode)
    assert scored.words() == [[("a", pytest.approx(0.9)), ("中", pytest.approx(0.336))]]


@pytest.mark.parametrize(
    ("tokens", "message"),
    [([[0, 1, 2, 3]], "without the start token"), ([[1, 2]], "2 tokens"), ([[1, -100, 1]], "-100")],
)
def test_tokens_must_match_the_steps(tokens, message):
    with pytest.raises(InputError, match=message):
        DecoderSteps(np.zeros((1, 3, 4)), end=3, tokens=tokens)


def test_text_needs_an_alphabet():
    with pytest.raises(InputError, match="alphabet"):
        writing([1], [0.9]).words()
