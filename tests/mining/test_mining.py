from collections import Counter
from itertools import groupby, product
from math import prod
from random import Random

import numpy as np
import pytest
import torch

from seqcal.mining.edits import random_edit
from seqcal.mining.files import MinedLists, write_lists
from seqcal.mining.rivals import rivals
from seqcal.mining.semantic import best_cloze_strings
from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import pack


def spelt(strings):
    return [tuple(token for token in row if token) for row in strings.tolist()]


def by_listing_paths(logits):
    frames, totals = logits.softmax(-1).tolist(), Counter()
    for path in product(range(logits.shape[1]), repeat=len(frames)):
        string = tuple(token for token, _ in groupby(path) if token)
        totals[string] += prod(frame[token] for frame, token in zip(frames, path, strict=True))
    return totals


def test_ctc_search_matches_the_reference_list():
    frames = torch.tensor([[[2, 0, 0], [0, 1.5, 1], [1, 0.5, 0], [2, 0, 0]]])
    strings, scores = best_ctc_strings(FrameOutput(frames), 5)
    assert spelt(strings[0]) == [(1,), (2,), (1, 2), (2, 1), ()]
    expected = [0.365383, 0.193702, 0.149573, 0.148504, 0.038255]
    assert scores[0].exp().tolist() == pytest.approx(expected, abs=1e-5)


def test_ctc_search_finds_distinct_strings_with_exact_and_nearly_the_best_probabilities():
    logits = 3 * torch.randn(25, 5, 4, generator=torch.Generator().manual_seed(0))
    found = best = 0
    for frames, strings, scores in zip(
        logits, *best_ctc_strings(FrameOutput(logits), 6), strict=True
    ):
        exact = by_listing_paths(frames)
        assert len(set(spelt(strings))) == 6
        assert scores.exp().tolist() == pytest.approx([exact[s] for s in spelt(strings)], abs=1e-5)
        found += scores.exp().sum().item()
        best += sum(probability for _, probability in exact.most_common(6))
    assert found > 0.998 * best


def test_ctc_search_marks_what_is_missing_where_few_strings_exist():
    strings, scores = best_ctc_strings(FrameOutput(torch.zeros(1, 3, 2)), 5)
    assert spelt(strings[0][scores[0].isfinite()])[0] == (1,)
    assert sorted(spelt(strings[0][scores[0].isfinite()])) == [(), (1,), (1, 1)]


def test_cloze_search_is_exact_and_keeps_each_length():
    logits = torch.randn(2, 4, 5, generator=torch.Generator().manual_seed(0))
    strings, scores = best_cloze_strings(StepOutput(logits), pack([[1, 2, 3], [4]]), 6)
    for row, length in enumerate([3, 1]):
        table = logits[row].log_softmax(-1).tolist()
        exact = Counter(
            {
                string: sum(table[place][token] for place, token in enumerate(string))
                for string in product(range(1, 5), repeat=length)
            }
        ).most_common(6)
        possible = scores[row].isfinite()
        assert spelt(strings[row][possible]) == [string for string, _ in exact]
        assert scores[row][possible].tolist() == pytest.approx([score for _, score in exact])


def test_lists_leave_out_the_label_and_what_is_too_long_or_impossible(tmp_path):
    ranked = pack([[1], [1, 2], [1, 2, 3], [], [2], [3], [1], [1, 1]]).view(2, 4, -1)
    scores = torch.tensor([[-1, -2, -3, -4], [-1, -2, -torch.inf, -torch.inf]])
    similar = rivals(ranked, scores, pack([[1, 2], [2]]), count=2, max_length=2)
    write_lists(tmp_path / "lists", [similar])
    strings, present = MinedLists([tmp_path / "lists"] * 2)(np.array([1, 0]))
    assert spelt(strings[0][present[0]]) == [(3,)] * 2
    assert spelt(strings[1][present[1]]) == [(1,), ()] * 2


def test_random_edits_reach_exactly_the_strings_one_edit_away():
    random = Random(0)
    reached = {tuple(random_edit([1, 2], 3, random)) for _ in range(300)}
    inserted = {(1, 1, 2), (2, 1, 2), (1, 2, 2), (1, 2, 1)}
    assert reached == {(1, 2), (2, 2), (1, 1), (1,), (2,), *inserted}
