import pytest
import torch

from seqcal.alignment import align
from seqcal.losses.casls import CASLS
from seqcal.losses.nll import NLL
from seqcal.mining.confusion_file import read_confusions, write_confusions
from seqcal.mining.confusions import count_confusions
from seqcal.models.outputs import StepOutput
from seqcal.models.strings import pack

A, B, C = 1, 2, 3
LOGITS = torch.randn(2, 3, 4, generator=torch.Generator().manual_seed(0))
LABELS = pack([[A, B], [B]])


@pytest.mark.parametrize(
    ("label", "prediction", "expected"),
    [
        ("cat", "cut", [(0, 0), (1, 1), (2, 2)]),
        ("cart", "cat", [(0, 0), (1, 1), (2, None), (3, 2)]),
        ("at", "cat", [(None, 0), (0, 1), (1, 2)]),
        ("ab", "", [(0, None), (1, None)]),
        ("abx", "yab", [(None, 0), (0, 1), (1, 2), (2, None)]),
    ],
)
def test_alignment(label, prediction, expected):
    assert align(label, prediction) == expected


def test_counts_follow_the_true_context_and_survive_a_file(tmp_path):
    counts = count_confusions([([A, B], [A, C]), ([A, B], [A, C, B]), ([A, B], [B])])
    assert counts == {
        (0, A, A): 2,
        (0, A, 0): 1,
        (A, B, C): 1,
        (A, 0, C): 1,
        (A, B, B): 2,
        (B, 0, 0): 3,
    }
    write_confusions(tmp_path / "counts.json", counts)
    assert read_confusions(tmp_path / "counts.json") == counts


def test_equals_cross_entropy_to_targets_written_out_by_the_definition():
    error_prone = {(A, B, B): 6, (A, B, C): 3, (A, B, A): 1}
    rarely_wrong = {(0, A, A): 99, (0, A, C): 1}
    share = 1 - 0.9 ** (1 / 3)
    targets = torch.eye(4)[[A, B, 0, B, 0]]
    targets[1] = torch.tensor([0, 0.1 * share, 1 - 0.4 * share, 0.3 * share])
    expected = torch.nn.functional.cross_entropy(LOGITS.flatten(0, 1)[:5], targets)
    loss = CASLS(0.1, error_prone | rarely_wrong)(StepOutput(LOGITS), LABELS)
    assert loss.item() == pytest.approx(expected.item(), abs=1e-6)


def test_without_confusions_it_is_the_plain_loss():
    output = StepOutput(LOGITS)
    assert CASLS(0.1, {})(output, LABELS).item() == pytest.approx(NLL()(output, LABELS).item())
