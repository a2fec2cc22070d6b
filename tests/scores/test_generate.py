"""Outputs laid out as those of transformers 5.27, from a model that sees only the last token."""

import numpy as np
import pytest
import torch

from seqcal.errors import InputError
from seqcal.scores import from_generate

PAD, END = 0, 1
NEXT = torch.randn(6, 6, generator=torch.Generator().manual_seed(0))


def chance(*tokens):
    """Of the tokens after the first."""
    return NEXT.softmax(1)[tokens[:-1], tokens[1:]].prod().item()


def generated(sequences, prompt):
    sequences = torch.tensor(sequences)
    return {"sequences": sequences, "logits": NEXT[sequences[:, prompt - 1 : -1]].unbind(1)}


@pytest.mark.parametrize("prompt", [[4], [PAD, PAD, 4], [END, END, 4], [5, 3, 2, 4]])
@pytest.mark.parametrize("pad", [PAD, END])
def test_neither_prompt_nor_padding_counts(prompt, pad):
    batch = generated([[*prompt, 2, END, pad, pad], [*prompt, 3, 2, 5, END]], len(prompt))
    alone = generated([[*prompt, 2, END]], len(prompt))
    scored = from_generate([batch, alone], end=END, pad=pad)
    assert scored.tokens == [[2], [3, 2, 5], [2]]
    assert scored.score()[:2] == pytest.approx([chance(4, 2, END), chance(4, 3, 2, 5, END)])
    assert scored.score()[0] == scored.score()[2]


def test_a_stop_string_ends_at_the_padding_and_skipped_tokens_are_left_out():
    output = generated([[4, 2, PAD, PAD], [4, 5, 3, 2]], 1)
    scored = from_generate(output, end=END, pad=PAD, skip=range(5, 6))
    assert scored.score() == pytest.approx([chance(4, 2), chance(5, 3, 2)])


def beams():
    """Two beams for each of two inputs. The search ran one step beyond the winners' ends."""
    last_tokens = [[4, 4, 5, 5], [3, 2, 2, 3], [5, 5, 2, 4], [3, 3, 3, 3]]
    return {
        "sequences": torch.tensor([[4, 2, END, END], [5, 3, 2, END]]),
        "logits": tuple(NEXT[each] for each in last_tokens),
        "beam_indices": torch.tensor([[0, 1, -1], [2, 3, 2]]),
    }


def test_beams_are_traced_back():
    expected = [chance(4, 2, END), chance(5, 3, 2, END)]
    assert from_generate(beams(), end=END).score() == pytest.approx(expected)


def test_raw_logits_are_used_where_a_mask_left_one_token():
    masked = torch.tensor([[-np.inf, -np.inf, 0, -np.inf, -np.inf, -np.inf]])
    output = generated([[4, 2]], 1) | {"scores": (masked,)}
    assert from_generate(output, end=END).score() == pytest.approx([chance(4, 2)])
    with pytest.raises(InputError, match=r"not the model's probabilities.*output_logits=True"):
        from_generate(output | {"logits": None}, end=END)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (torch.tensor([[4, 2]]), "return_dict_in_generate=True"),
        ({"sequences": [[4, 2]]}, "output_logits=True"),
        ({"sequences": [[4, 2]], "segments": []}, "force_unique_generate_call=True"),
        (beams() | {"beam_indices": None}, "no beam_indices"),
        (beams() | {"logits": [step[:2] for step in beams()["logits"]]}, "num_beams=1"),
    ],
)
def test_says_what_to_pass(output, message):
    with pytest.raises(InputError, match=message):
        from_generate(output, end=END)
