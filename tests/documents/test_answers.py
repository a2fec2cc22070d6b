from collections import defaultdict
from math import exp, inf

import numpy as np
import pytest

import seqcal
from seqcal.documents import (
    Answer,
    anls,
    answer_predictions,
    extract_answer,
    generated_answers,
    most_confident,
)
from seqcal.documents.graded import summarize_anls
from seqcal.errors import InputError
from seqcal.scores import from_generate

CONTEXT = "aa bb cc dd ee ff"


def window(first, count):
    """Two tokens of question, some words of the context, and padding."""
    words = [(3 * at, 3 * at + 2) for at in range(first, first + count)]
    padding = 6 - count
    return [(0, 0), (0, 40), *words, *[(0, 0)] * padding], [0, 0] + [1] * count + [0] * padding


@pytest.mark.parametrize("no_answer", [None, 0])
@pytest.mark.parametrize("longest", [1, 3, 30])
@pytest.mark.parametrize("seed", range(5))
def test_the_answer_is_that_of_enumerating_the_valid_spans(seed, longest, no_answer):
    offsets, inside = zip(window(0, 4), window(2, 4), window(5, 1), strict=True)
    starts, ends = np.random.default_rng(seed).normal(size=(2, 3, 8)) + 2 * ~np.array(inside, bool)
    scores = defaultdict(lambda: -inf)
    for w, a, b in np.ndindex(3, 8, 8):
        if inside[w][a] and inside[w][b] and 0 <= b - a < longest:
            text = CONTEXT[offsets[w][a][0] : offsets[w][b][1]]
            scores[text] = max(scores[text], starts[w, a] + ends[w, b])
    if no_answer is not None:
        scores[""] = min(starts[:, 0] + ends[:, 0])
    best = max(scores, key=scores.get)
    answer = extract_answer(
        starts, ends, offsets, inside, CONTEXT, longest=longest, no_answer=no_answer
    )
    assert answer.text == best == (CONTEXT[slice(*answer.span)] if answer.span else "")
    assert answer.confidence == pytest.approx(exp(scores[best]) / sum(map(exp, scores.values())))


def test_spaces_are_no_answer_and_a_lone_span_is_certain():
    answer = extract_answer([9, 0], [9, 0], [(0, 1), (1, 4)], [True, True], "  ab")
    assert (answer.text, answer.span, answer.confidence) == ("ab", (2, 4), 1)


def test_a_span_does_not_cross_a_separator():
    offsets = [(0, 2), (0, 0), (3, 5)]
    answer = extract_answer([9, 0, 0], [0, 0, 9], offsets, [True, False, True], CONTEXT)
    assert (answer.text, answer.confidence) == ("aa", 0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 0], [0], [(0, 2)], [1]), "have the shapes"),
        (([0], [0], [(0, 99)], [1]), "offsets holds 99"),
        (([0], [0], [(0, 2)], [0]), "no span to choose"),
        (([0], [0], [(0, 2)], [2]), "true or false"),
        (([np.nan], [0], [(0, 2)], [1]), "NaN"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        extract_answer(*arguments, CONTEXT)


class Tokenizer:
    def decode(self, tokens, skip_special_tokens):
        return "".join(["", "Rome", "unanswerable"][token] for token in tokens)


def test_generated_answers_count_their_end_and_keep_their_logits():
    steps = np.log([[[0.1, 0.8, 0.1], [0.1, 0.3, 0.6]], [[0.5, 0.25, 0.25], [0.9, 0.05, 0.05]]])
    output = {"sequences": [[0, 1, 0], [0, 2, 0]], "logits": list(steps)}
    scored = from_generate(output, end=0, tokenizer=Tokenizer())
    answers = generated_answers(scored, no_answer="Unanswerable")
    assert [each.text for each in answers] == ["Rome", ""]
    found = answer_predictions(scored, ["rome", []], no_answer="unanswerable")
    assert found.confidence == pytest.approx([0.4, 0.54])
    assert found.correct.all() and found.evidence.kind == "steps"


def test_pages_without_an_answer_do_not_outvote_the_one_with_it():
    pages = [Answer("", 0.99), Answer("b", 0.4), Answer("a", 0.4), Answer("c", 0.2)]
    assert most_confident(pages) == Answer("a", 0.4, page=2)
    assert most_confident(pages[::-1]).text == "a"
    assert most_confident([Answer("", 0.9), Answer([], 0.6)]) == Answer([], 0.6, page=1)


@pytest.mark.parametrize(
    ("prediction", "references", "as_list", "score"),
    [
        ([" yes "], ["Yes"], False, 1),
        (["1894"], ["1994"], False, 3 / 4),
        (["ac"], ["ab"], False, 1 / 2),
        (["xyz       "], ["abc"], False, 0),
        (["x"], ["ß"], False, 0),
        (["dog"], ["cat", "dog"], False, 1),
        ([], [], False, 1),
        (["x"], [], False, 0),
        ([], ["x"], False, 0),
        (["bb", "aa"], ["aa", "bb"], True, 1),
        (["aa"], ["aa", "bb"], True, 1 / 2),
        (["aa", "bb", "cc"], ["aa", "bb"], True, 2 / 3),
        ([], ["aa", "bb"], True, 0),
        (["aa"], ["aa", "aa"], True, 1 / 2),
        (["x", "dog"], "dog", False, 0),
        ("cafe\u0301", "caf\u00e9", False, 1),
        # Pairing the closest first would give 3/8.
        (["aaab", "caaa"], ["aaaa", "axxb"], True, 5 / 8),
    ],
)
def test_anls(prediction, references, as_list, score):
    assert anls(prediction, references, as_list=as_list) == pytest.approx(score)


def test_the_metrics_of_answers():
    answers = [Answer("abcd", 0.9), Answer("abcx", 0.7), Answer("abxx", 0.5), Answer("x", 0.1)]
    found = answer_predictions(answers, ["abcd"] * 4, categories={"kind": list("aabb")})
    result = seqcal.evaluate(found, slices=["kind"])
    values = {name: each.value for name, each in result.metrics.items()}
    assert values["anls"] == pytest.approx((1 + 0.75 + 0.5) / 4)
    assert values["ece"] == pytest.approx((0.1 + 0.3 + 0.5 + 0.1) / 4)
    assert values["aurc"] == pytest.approx(1 / 16)
    assert values["anls_aurc"] == pytest.approx((0 + 0.25 / 2 + 0.75 / 3 + 1.75 / 4) / 4)
    assert result.slices["kind"]["b"].metrics["anls"].value == 0.25
    assert answer_predictions(answers, ["abcd"] * 4, min_anls=1).correct.sum() == 1


def test_the_interval_of_anls_covers_the_mean_of_grouped_questions():
    random, covered = np.random.default_rng(0), 0
    for _ in range(200):
        scores = np.repeat(random.choice([0, 0.75, 1], 40, p=[0.1, 0.2, 0.7]), 4)
        estimate = summarize_anls(np.full(160, 0.5), scores, np.repeat(range(40), 4))["anls"]
        covered += estimate.low <= 0.85 <= estimate.high
    assert 185 <= covered < 200


def test_a_reference_that_a_table_library_lost_is_refused():
    with pytest.raises(InputError, match="nan is neither a text"):
        answer_predictions([Answer("NA", 0.5)], [float("nan")])


def test_a_blank_page_has_no_answer():
    blank = extract_answer([1, 2], [1, 2], [[0, 0], [0, 0]], [False, False], " ")
    assert blank.abstains and most_confident([blank, Answer("a", 0.1)]).text == "a"


def test_answers_must_be_answers():
    with pytest.raises(InputError, match="must hold an Answer"):
        answer_predictions([("a", 0.5)], ["a"])
