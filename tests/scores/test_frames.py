from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
import torch
from scipy.special import softmax

from seqcal.errors import InputError
from seqcal.scores import CtcFrames

# Frames over blank, a and b; the greedy text; its best path; the probability of every text.
CASES = [
    ([[0.1, 0.9]], "a", 0.9, {"": 0.1, "a": 0.9}),
    ([[0.6, 0.4], [0.6, 0.4]], "", 0.36, {"": 0.36, "a": 0.64}),
    ([[0.4, 0.6], [0.4, 0.6]], "a", 0.36, {"": 0.16, "a": 0.84}),
    ([[0.1, 0.9], [0.6, 0.4], [0.1, 0.9]], "aa", 0.486, {"": 0.006, "a": 0.508, "aa": 0.486}),
    (
        [[0.2, 0.7, 0.1], [0.5, 0.2, 0.3], [0.1, 0.1, 0.8]],
        "ab",
        0.28,
        {"": 0.01, "a": 0.081, "b": 0.166, "ab": 0.613, "ba": 0.018}
        | {"aa": 0.035, "aba": 0.021, "bb": 0.04, "bab": 0.016},
    ),
]


@pytest.mark.parametrize(("frames", "greedy", "best_path", "texts"), CASES)
def test_exact_values(frames, greedy, best_path, texts):
    scored = CtcFrames([frames], alphabet="ab"[: len(frames[0]) - 1], scale="probability")
    assert scored.texts == [greedy]
    assert scored.score() == pytest.approx([texts[greedy]], abs=1e-12)
    assert scored.score("best_path") == pytest.approx([best_path], abs=1e-12)
    tokens = [["-ab".index(char) for char in text] for text in texts]
    every = CtcFrames([frames] * len(texts), tokens=tokens, scale="probability")
    assert every.score() == pytest.approx(list(texts.values()), abs=1e-12)


def test_tokens_and_words_agree_with_a_count_of_every_path():
    alphabet, text = ["a", "b", " ", ""], "aa b"
    logits = np.random.default_rng(0).standard_normal((6, 4))
    chances, texts = softmax(logits / 2, axis=1), Counter()
    for path in product(range(4), repeat=6):
        texts["".join(alphabet[each] for each, _ in groupby(path))] += chances[
            range(6), path
        ].prod()
    starts = [sum(p for each, p in texts.items() if each.startswith(text[:n])) for n in range(5)]
    scored = CtcFrames([logits / 2], blank=-1, tokens=[[0, 0, 2, 1]], alphabet=alphabet)
    steps = np.divide([*starts[1:], texts[text]], starts)
    assert scored.token_confidences()[0] == pytest.approx(steps[:-1])
    assert scored.words()[0] == [
        ("aa", pytest.approx(starts[3])),
        ("b", pytest.approx(texts[text] / starts[3])),
    ]
    assert scored.score("minimum") == pytest.approx([steps.min()])
    assert scored.score("geometric_mean") == pytest.approx([texts[text] ** (1 / 5)])


@pytest.mark.parametrize(
    ("shape", "blank", "temperature"),
    [((3000, 12, 5), 0, 1), ((40, 30, 6), 3, 0.125), ((4, 900, 30), 29, 8), ((3, 9, 18710), 0, 2)],
)
def test_agrees_with_torch_whatever_the_padding_holds(shape, blank, temperature):
    random = np.random.default_rng(1)
    logits = 5 * random.standard_normal(shape, np.float32)
    lengths = random.integers(1, shape[1] + 1, shape[0])
    scores = (torch.tensor(logits).double() / temperature).log_softmax(2).transpose(0, 1)
    strings = [
        [token for token, _ in groupby(best[:length]) if token != blank]
        for best, length in zip(logits.argmax(2).tolist(), lengths, strict=True)
    ]
    flat = torch.tensor([token for each in strings for token in each])
    sizes = list(map(len, strings))
    loss = torch.nn.functional.ctc_loss(scores, flat, lengths.tolist(), sizes, blank, "none")
    used = np.arange(shape[1]) < lengths[:, None]
    logits[~used] = np.nan
    listed = [rows[:length] for rows, length in zip(logits, lengths, strict=True)]
    for given in ((logits, lengths), (listed,), (logits[used], lengths)):
        scored = CtcFrames(*given, blank=blank)
        assert scored.tokens == strings
        some = scored[[2, 0, 2]].log_confidence(temperature)
        assert some == pytest.approx(-loss[[2, 0, 2]].numpy(), rel=1e-6)
        assert scored.log_confidence(temperature) == pytest.approx(-loss.numpy(), rel=1e-6)


def test_impossible_and_empty_strings_have_finite_features():
    sure = [[0, 1, 0], [0, 1, 0]]
    frames = [sure, sure, sure, np.empty((0, 3))]
    scored = CtcFrames(frames, tokens=[[1, 1], [2, 1], [1, -1], []], scale="probability")
    assert scored.score().tolist() == [0, 0, 1, 1]
    assert [each.tolist() for each in scored.token_confidences()] == [[1, 0], [0, 0], [1], []]
    assert np.isfinite(list(scored.features().values())).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(lengths=[3, 4]), r"lengths\[1\] is 4"),
        (dict(lengths=[2, 2, 2]), "items come first"),
        (dict(lengths=[0.5, 1]), "whole numbers"),
        (dict(blank=4), "blank holds 4"),
        (dict(tokens=[[1], [4]]), "tokens holds 4"),
        (dict(tokens=[[1]]), "each of the 2 items"),
        (dict(alphabet="ab"), "alphabet has 2 symbols"),
        (dict(alphabet={"b": 2, "a": 1, "c": 3}), "in the order of the classes"),
        (dict(logits=np.zeros((3, 4))), r"must be \[items, positions, classes\]"),
        (dict(logits=[np.zeros((3, 4)), np.zeros((3, 5))]), r"logits\[1\] has shape"),
        (dict(logits=np.full((2, 3, 4), 0.25)), "--scale probability"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        CtcFrames(**{"logits": np.zeros((2, 3, 4))} | options)
