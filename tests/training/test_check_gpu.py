"""`python -m seqcal.check_gpu`, with the CPU standing against itself."""

import re

import pytest
import torch

from seqcal.catalog import METHODS, MODELS
from seqcal.check_gpu.__main__ import main
from seqcal.check_gpu.gaps import Gap, relative

ON_CPU = ["--device", "cpu", "--threads", str(torch.get_num_threads())]
NOISY = """
import torch
from seqcal.models.small import SmallCtc

class Noisy(SmallCtc):
    '''Leaves dropout on when it reads.'''

    def __init__(self, classes, max_length):
        super().__init__(classes, max_length, channels=8, hidden=8)

    def encode(self, inputs):
        return torch.nn.functional.dropout(self.encoder(inputs), 0.5), None
"""


def test_every_model_and_loss_agrees_with_itself(capsys):
    main([*ON_CPU, "--seconds", "0"])
    printed = capsys.readouterr().out
    for model in MODELS.entries:
        assert re.search(rf"^{model} +resumed training +0 .* ok$", printed, re.MULTILINE)
    for method in METHODS.entries:
        assert f" {method}, attention: gradient " in printed
    assert printed.endswith("All checks passed.\n")


def test_training_and_reading_are_timed(capsys):
    main(["small-ctc", *ON_CPU, "--seconds", "0.01"])
    row = r"^small-ctc +(train|read) +float32 +[1-9][\d,]* +([\d.]+)% +[1-9][\d,]* +(?:yes|no)$"
    assert list(dict(re.findall(row, capsys.readouterr().out, re.MULTILINE))) == ["train", "read"]


def test_a_model_that_disagrees_fails(tmp_path, monkeypatch):
    (tmp_path / "noisy_model.py").write_text(NOISY)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SystemExit, match=r"FAILED: .*Noisy: logits; .*Noisy: gradient") as stopped:
        main(["noisy_model:Noisy", *ON_CPU, "--seconds", "0"])
    assert "losses" not in str(stopped.value)


def test_an_answer_that_is_not_a_number_fails():
    assert relative(torch.tensor([3.0, 4.0]), torch.tensor([3.0, 5.0])) == 0.2
    assert not Gap("logits", relative(torch.ones(2), torch.tensor([1, torch.nan])), 1).passed


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_no_cuda_is_a_plain_error():
    with pytest.raises(SystemExit, match=r"^error: .* torch finds no CUDA device$"):
        main(["--threads", str(torch.get_num_threads())])
