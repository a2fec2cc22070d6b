"""Dropout and ensembles of real, untrained recognisers, against each member's own reading."""

import numpy as np
import pytest
import torch

from seqcal.calibrators.decoding import Decoding
from seqcal.committee import Committee
from seqcal.inference import Reader
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.models.outputs import FrameOutput

from ..models.tiny import MODELS, files


def saved(place, use, seed, **options):
    torch.manual_seed(seed)
    card = Card(use=use, options=MODELS[use] | options, symbols="abc", max_length=4)
    folder.save(place / str(seed), folder.build(card), card, {})
    return place / str(seed)


@torch.inference_mode()
def member(path, data, reading):
    """One sample's string and each position's classes, as probabilities, with no batch around."""
    model = Reader(path, "cpu").model
    inputs, strings = torch.from_numpy(model.preprocess([data])), reading.strings
    output = model(inputs) if isinstance(reading.output, FrameOutput) else model(inputs, strings)
    positions = output.log_softmax.exp()[output.supervised(strings)]
    return output.log_confidence(strings, reading.end_token).exp().item(), positions.double()


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(beam=3, end_token=False)])
@pytest.mark.parametrize("use", MODELS)
def test_an_ensemble_scores_the_first_members_strings(tmp_path, use, decoding):
    paths = [saved(tmp_path, use, seed) for seed in (0, 1)]
    [(batch, scores)] = Committee(paths, 2, "cpu", decoding).judge(files(use), ["ensemble"], 0)
    for number, data in enumerate(files(use)):
        [alone] = Reader(paths[0], "cpu", decoding).read([data])
        chances, positions = zip(*(member(path, data, alone) for path in paths), strict=True)
        stacked = torch.stack(positions)
        total = torch.special.entr(stacked.mean(0)).sum(-1).mean().item()
        shared = torch.special.entr(stacked).sum(-1).mean().item()
        assert batch.texts[number] == alone.texts[0]
        assert {name: values[number] for name, values in scores.items()} == {
            "ensemble_mean_probability": pytest.approx(np.mean(chances), rel=1e-3, abs=0),
            "ensemble_entropy": pytest.approx(1 - total / np.log(4), abs=1e-5),
            "ensemble_mutual_information": pytest.approx(
                1 - (total - shared) / np.log(4), abs=1e-5
            ),
        }


@pytest.mark.parametrize("use", ["small-attention", "small-ctc"])
def test_dropout_is_seeded_and_changes_nothing_else(tmp_path, use):
    path = saved(tmp_path, use, 0, dropout=0.5)
    committee = Committee([path], 4, "cpu", Decoding())
    assert committee.refusals(files(use)) == {"ensemble": "the method has one seed"}
    runs = [next(committee.judge(files(use), ["dropout"], seed)) for seed in (0, 0, 1)]
    first, again, other = (scores["dropout_mutual_information"] for _, scores in runs)
    assert (first < 1).all() and (first == again).all() and (first != other).all()
    [plain] = Reader(path, "cpu").read(files(use))
    assert (runs[-1][0].log_confidence() == plain.log_confidence()).all()


@pytest.mark.parametrize("use", MODELS)
def test_a_model_without_active_dropout_is_refused(tmp_path, use):
    committee = Committee([saved(tmp_path, use, seed) for seed in (0, 1)], 4, "cpu", Decoding())
    assert committee.refusals(files(use)) == {"dropout": "the model has no active dropout"}


@pytest.mark.parametrize(("use", "read"), [("u2-tfm", True), ("u2-ctc", False)])
def test_dropout_counts_only_in_the_head_that_is_read(tmp_path, use, read):
    committee = Committee([saved(tmp_path, use, 0)], 3, "cpu", Decoding())
    committee.model.head["attention"].dropout.p = 0.5
    assert ("dropout" not in committee.refusals(files(use))) == read
    [(_, scores)] = committee.judge(files(use), ["dropout"], 0)
    assert (scores["dropout_mutual_information"] < 1 - 1e-9).tolist() == [read] * 3
