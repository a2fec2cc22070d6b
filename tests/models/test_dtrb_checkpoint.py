import re
from pathlib import Path

import pytest
import torch
from torch import nn
from torch.nn import functional

from seqcal.errors import InputError
from seqcal.models.dtrb import CRNN, TRBA
from seqcal.models.dtrb_checkpoint import check_alphabet, load_checkpoint
from seqcal.models.dtrb_layout import to_dtrb
from seqcal.models.small import SmallCtc
from seqcal.models.strings import pack
from seqcal.text import ENGLISH

FIRST = "FeatureExtraction.ConvNet.0.weight"


@pytest.fixture(scope="module")
def crnn():
    return CRNN(37, 25)


@pytest.fixture
def path(tmp_path):
    """Removed at once, since checkpoints are large."""
    yield tmp_path / "given.pth"
    (tmp_path / "given.pth").unlink(missing_ok=True)


def refused(path, cause):
    return pytest.raises(InputError, match=f"{re.escape(str(path))}: .*{cause}")


@pytest.mark.parametrize(("prefix", "zipped"), [("module.", False), ("", True)])
def test_every_weight_of_a_checkpoint_arrives(prefix, zipped, crnn, path):
    source = CRNN(37, 25)
    for tensor in source.state_dict().values():
        if tensor.is_floating_point():
            tensor.uniform_()
    weights = to_dtrb(source) | {"FeatureExtraction.ConvNet.12.num_batches_tracked": torch.ones(())}
    stored = {prefix + key: tensor for key, tensor in weights.items()}
    torch.save(stored, path, _use_new_zipfile_serialization=zipped)
    load_checkpoint(path, crnn)
    torch.testing.assert_close(crnn.state_dict(), source.state_dict(), atol=0, rtol=0)


def test_imported_attention_follows_dtrbs_equations_and_class_order(path):
    torch.manual_seed(0)
    model = TRBA(37, 25).requires_grad_(False)
    weights = to_dtrb(model)
    assert weights["FeatureExtraction.ConvNet.layer3.0.downsample.0.weight"].shape[:2] == (512, 256)
    cell = nn.ModuleDict(
        {
            "i2h": nn.Linear(256, 256, bias=False),
            "h2h": nn.Linear(256, 256),
            "score": nn.Linear(256, 1, bias=False),
            "rnn": nn.LSTMCell(256 + 38, 256),
        }
    )
    theirs = nn.ModuleDict({"attention_cell": cell, "generator": nn.Linear(256, 38)})
    torch.save(weights | theirs.state_dict(prefix="Prediction."), path)
    load_checkpoint(path, model)

    frames, state, expected = torch.randn(26, 256), (torch.zeros(256),) * 2, []
    for fed in (0, 2, 37):  # GO, '0', 'z'
        share = cell.score((cell.i2h(frames) + cell.h2h(state[0])).tanh()).softmax(0)
        token = functional.one_hot(torch.tensor(fed), 38)
        state = cell.rnn(torch.cat([(share * frames).sum(0), token]), state)
        expected.append(theirs.generator(state[0])[1:])
    logits = model.head(frames[None], pack([[1, 36]])).logits[0]
    torch.testing.assert_close(logits, torch.stack(expected))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"Prediction.attention_cell.score.weight": torch.zeros(1)},
            "holds None-VGG-BiLSTM-Attn, but CRNN is None-VGG-BiLSTM-CTC",
        ),
        ({"Prediction.bias": torch.zeros(95)}, "writes 94 symbols, .* has 36"),
        ({FIRST: torch.zeros(64, 3, 3, 3)}, r"shape \[64, 3, 3, 3\], not \[64, 1, 3, 3\]"),
        ({FIRST: torch.full((64, 1, 3, 3), torch.nan)}, "finite numbers"),
        ({"SequenceModeling.1.linear.bias": None}, "linear.bias is missing"),
        ({"extra": torch.zeros(1)}, "no place for extra"),
    ],
)
def test_a_checkpoint_that_does_not_fit_changes_nothing(change, cause, crnn, path):
    before = to_dtrb(crnn)
    weights = {key: tensor + 1 for key, tensor in before.items()} | change
    torch.save({key: tensor for key, tensor in weights.items() if tensor is not None}, path)
    with refused(path, cause):
        load_checkpoint(path, crnn)
    assert all(torch.equal(tensor, before[key]) for key, tensor in to_dtrb(crnn).items())


@pytest.mark.parametrize("stored", [[1], {"model": {}}, {}, {"conv.weight": torch.zeros(1)}])
def test_another_projects_file_is_refused(stored, crnn, path):
    torch.save(stored, path)
    with refused(path, "not a DTRB checkpoint"):
        load_checkpoint(path, crnn)


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("kept", [0, 10, 2000])
def test_a_cut_file_is_refused(kept, zipped, crnn, path):
    torch.save({FIRST: torch.zeros(1000)}, path, _use_new_zipfile_serialization=zipped)
    path.write_bytes(path.read_bytes()[:kept])
    with refused(path, "damaged"):
        load_checkpoint(path, crnn)


def test_a_pickle_that_calls_a_function_is_refused_unrun(crnn, path):
    mark = path.with_name("mark")

    class Marker:
        def __reduce__(self):
            return Path.touch, (mark,)

    torch.save({FIRST: Marker()}, path)
    with refused(path, "unsafe"):
        load_checkpoint(path, crnn)
    assert not mark.exists()


def test_a_missing_file_is_refused(crnn, path):
    with refused(path, "cannot be read"):
        load_checkpoint(path, crnn)


def test_only_published_dtrb_models_take_a_checkpoint(path):
    with refused(path, "needs the published size"):
        load_checkpoint(path, CRNN(37, 25, "reduced"))
    with refused(path, "SmallCtc has no DTRB form"):
        load_checkpoint(path, SmallCtc(37, 25))


def test_the_symbols_must_be_in_dtrbs_order():
    check_alphabet(ENGLISH)
    with pytest.raises(InputError, match="in this order"):
        check_alphabet(ENGLISH[10:] + ENGLISH[:10])
