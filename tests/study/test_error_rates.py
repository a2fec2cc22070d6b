import numpy as np
import pytest

from seqcal.study.error_rates import count_edits, error_rate

TEXTS = ["the cat sat down", "", "a b c"]
REFERENCES = ["the hat sat", "on it", "a b c"]


def test_edits_are_pooled_over_all_tokens():
    assert error_rate(count_edits(TEXTS, REFERENCES, str.split)).value == pytest.approx(4 / 8)
    assert error_rate(count_edits(TEXTS, REFERENCES, str)).value == pytest.approx(11 / 21)


def test_insertions_take_the_rate_past_one():
    value, low, high = error_rate(count_edits(["aaaa"] * 50, ["a"] * 50, str))
    assert low < value == 3 < high


def test_the_interval_holds_when_an_utterances_tokens_err_together():
    random, held = np.random.default_rng(0), 0
    for _ in range(400):
        tokens = random.integers(5, 30, 300)
        edits = random.binomial(tokens, 0.5) * (random.random(300) < 0.2)
        _, low, high = error_rate(np.column_stack([edits, tokens]))
        held += low <= 0.1 <= high
    assert 0.93 <= held / 400 < 1
