from itertools import product

import pytest
import torch
from torch import nn

from seqcal.errors import InputError
from seqcal.models.decoding import decode
from seqcal.models.heads import AttentionHead, CtcHead
from seqcal.models.outputs import StepOutput
from seqcal.models.recognizer import Recognizer
from seqcal.models.strings import lengths, pack
from seqcal.models.transformer import DecoderShape, TransformerHead

CLASSES, LONGEST, WIDTH, SAMPLES = 4, 3, 8, 48
EVERY_STRING = pack([s for n in range(LONGEST + 1) for s in product(range(1, CLASSES), repeat=n)])
DECODER = DecoderShape(WIDTH, 2, 4 * WIDTH, 2, 0.1)
HEADS = {
    "lstm": lambda: AttentionHead(WIDTH, WIDTH, CLASSES, LONGEST),
    "transformer": lambda: TransformerHead(DECODER, CLASSES, LONGEST, like_master=True),
    "ctc": lambda: CtcHead(WIDTH, CLASSES),
}
SPREADS = {"lstm": 2.0, "transformer": 0.6, "ctc": 0.15}


def tiny(kind):
    """A head on frames, with weights at which the best string is neither obvious nor empty."""
    torch.manual_seed(1)
    head = HEADS[kind]()
    for parameter in head.parameters():
        if parameter.ndim > 1:
            nn.init.normal_(parameter, std=SPREADS[kind])
    head.classify.bias.data[0] -= 1
    model = Recognizer(None, nn.Identity(), head).eval().requires_grad_(False)
    return model, 2 * torch.randn(SAMPLES, LONGEST, WIDTH)


def forced(model, frames, strings, temperature=1.0):
    return model(frames, strings).tempered(temperature).log_confidence(strings)


def enumerated(model, frames):
    """[samples, strings]: the log-probability of every string."""
    return torch.stack([forced(model, frames, s.expand(SAMPLES, -1)) for s in EVERY_STRING], 1)


def spelt(strings):
    return [[token for token in row if token] for row in strings.tolist()]


@pytest.mark.parametrize("kind", HEADS)
def test_a_wide_beam_finds_the_most_probable_of_all_strings(kind):
    model, frames = tiny(kind)
    scores, best = enumerated(model, frames).max(1)
    output, strings = decode(model, frames, beam=len(EVERY_STRING))
    assert spelt(strings) == spelt(EVERY_STRING[best])
    found = output.tempered(1).log_confidence(strings)
    torch.testing.assert_close(found, scores, atol=1e-4, rtol=0)
    assert spelt(strings) != spelt(decode(model, frames)[1]), "greedy search would have passed"
    assert len(lengths(strings).unique()) > 1


@pytest.mark.parametrize("kind", ["lstm", "transformer"])
def test_a_narrow_beam_keeps_the_best_prefixes_of_each_sample(kind):
    model, frames = tiny(kind)

    def search(sample):
        prefixes, ended = [[]], []
        for _ in range(LONGEST + 1):
            ended += prefixes
            grown = pack([[*prefix, token] for prefix in prefixes for token in range(1, CLASSES)])
            output = model(sample.expand(len(grown), -1, -1), grown)
            prefixes = spelt(grown[output.log_confidence(grown, end_token=False).topk(2).indices])
        return ended[forced(model, sample.expand(len(ended), -1, -1), pack(ended)).argmax()]

    assert spelt(decode(model, frames, beam=2)[1]) == [search(sample) for sample in frames]


@pytest.mark.parametrize("beam", [1, 2])
@pytest.mark.parametrize("kind", HEADS)
def test_the_output_gives_the_strings_true_probability_at_any_temperature(kind, beam):
    model, frames = tiny(kind)
    output, strings = decode(model, frames, beam)
    assert (strings[:, -1] == 0).all()
    torch.testing.assert_close(
        output.tempered(1.7).log_confidence(strings),
        forced(model, frames, strings, 1.7),
        atol=1e-4,
        rtol=0,
    )


@pytest.mark.parametrize("kind", HEADS)
def test_a_beam_of_one_is_greedy(kind):
    model, frames = tiny(kind)
    assert torch.equal(decode(model, frames, beam=1)[1], model(frames).greedy())


def test_a_beam_is_refused_where_it_has_no_meaning():
    with pytest.raises(InputError, match="1 or more"):
        decode(*tiny("ctc"), beam=0)
    model = Recognizer(None, nn.Identity(), lambda frames, *_: StepOutput(frames))
    with pytest.raises(InputError, match="neither CTC nor a subclass of StepHead"):
        decode(model, torch.zeros(1, 2, 3), beam=2)
