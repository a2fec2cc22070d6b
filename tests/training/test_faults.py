"""Training and mining that are killed, stopped, or out of room."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import torch
from safetensors.torch import load_file

from seqcal.data.source import Sample
from seqcal.data.store import Outcomes, Store, write_manifest, write_shard
from seqcal.errors import InputError
from seqcal.losses.nll import NLL
from seqcal.mining import parts
from seqcal.models import folder
from seqcal.models.card import Card
from seqcal.stages import mine_random
from seqcal.stages.train import train
from seqcal.text import ENGLISH, Alphabet
from seqcal.training import loop
from seqcal.training.batches import Batches
from seqcal.training.checkpoint import Checkpoint
from seqcal.training.schedule import Schedule

OWN = """
import os

import torch
from torch import nn

from seqcal.data.images import GreyCrops
from seqcal.models.heads import CtcHead
from seqcal.models.recognizer import Recognizer


class Signalling(nn.Module):
    '''Has a weight of its own, and sends the signal that SIGNAL names in its fourth step.'''

    def __init__(self):
        super().__init__()
        self.scale, self.calls = nn.Parameter(torch.ones(())), 0

    def forward(self, output, labels):
        self.calls += 1
        if self.calls == 4 and "SIGNAL" in os.environ and os.environ.get("RANK", "1") == "1":
            os.kill(os.getpid(), int(os.environ["SIGNAL"]))
        return self.scale * output.nll(labels)


class Columns(nn.Linear):
    def forward(self, crops):
        with torch.autocast("cpu", enabled=False):
            return super().forward(crops.mT / 255)


class Plain(Recognizer):
    '''Without batch norm, dropout or half precision, nothing depends on how a batch is split.'''

    def __init__(self, classes, max_length):
        head = CtcHead(classes, classes)
        head.classify = nn.Identity()
        super().__init__(GreyCrops(32, 60), Columns(32, classes), head)
"""
SMALL = {"channels": 8, "hidden": 8}
DROPPING = Card(
    use="small-attention", options={**SMALL, "dropout": 0.3}, symbols=ENGLISH, max_length=25
)
SETTINGS = {
    "code": "c",
    "device": "cpu",
    "method": "own_parts:Signalling",
    "options": {},
    "schedule": Schedule(samples=32, batch_size=4),
    "seed": 0,
}


@pytest.fixture(autouse=True)
def own_parts(tmp_path, monkeypatch):
    (tmp_path / "own_parts.py").write_text(OWN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("SEQCAL_THREADS", str(torch.get_num_threads()))


def trained(store, place, card=DROPPING):
    train(store.folder, place / "out", place / "archive", card=card, **SETTINGS)
    return weights_in(place)


def weights_in(place):
    return load_file(place / "out" / folder.WEIGHTS)


def command(store, place, card=DROPPING, processes=1, **environment):
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    launch = [*torchrun, "--nproc-per-node", str(processes)] if processes > 1 else []
    settings = json.dumps(SETTINGS | {"card": card}, default=lambda each: each.model_dump())
    paths = ["--data", store.folder, "--out", place / "out", "--archive", place / "archive"]
    return subprocess.run(
        [sys.executable, *launch, "-m", "seqcal.stages.train", *paths, "--settings", settings],
        cwd=place.parent,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


@contextmanager
def disk_full_after(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def stop_at_step_4(store, place, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InterruptedError, match="at step 4"):
        patch.setenv("SIGNAL", str(signal.SIGTERM.value))
        trained(store, place)
    (checkpoint,) = place.glob("archive/.*.unfinished/checkpoint.pt")
    return checkpoint


def test_after_kill_9_it_ends_with_the_unbroken_runs_weights(store, tmp_path, caplog):
    broken = tmp_path / "broken"
    killed = command(store, broken, SIGNAL="9", SEQCAL_CHECKPOINT_SECONDS="1e-9")
    assert killed.returncode == -9 and not (broken / "out").exists()
    caplog.set_level("INFO")
    resumed = trained(store, broken)
    assert "resuming at step 3 of 8" in caplog.text
    torch.testing.assert_close(resumed, trained(store, tmp_path / "whole"), rtol=0, atol=0)
    assert not list(broken.glob("archive/.*.unfinished"))


def test_pre_emption_loses_no_step(store, tmp_path, monkeypatch, caplog):
    stop_at_step_4(store, tmp_path / "broken", monkeypatch)
    caplog.set_level("INFO")
    resumed = trained(store, tmp_path / "broken")
    assert "resuming at step 4 of 8" in caplog.text
    torch.testing.assert_close(resumed, trained(store, tmp_path / "whole"), rtol=0, atol=0)


def like_a_gpu(monkeypatch):
    monkeypatch.setattr(loop, "_scaler", lambda *_: torch.GradScaler("cpu"))
    monkeypatch.setattr(loop, "_loader_processes", lambda _: 1)


def test_a_cpus_checkpoint_resumes_with_a_gpus_scaler_and_loader(store, tmp_path, monkeypatch):
    stop_at_step_4(store, tmp_path / "broken", monkeypatch)
    whole = trained(store, tmp_path / "whole")
    like_a_gpu(monkeypatch)
    torch.testing.assert_close(trained(store, tmp_path / "broken"), whole, rtol=0, atol=1e-3)


def test_gradients_that_a_scaler_always_skips_are_a_divergence(store, monkeypatch):
    like_a_gpu(monkeypatch)
    model = folder.build(DROPPING)
    next(model.parameters()).register_hook(lambda gradient: gradient * torch.nan)
    batches = Batches(store, Alphabet(), Schedule(samples=60, batch_size=2), 0, model.preprocess)
    with pytest.raises(InputError, match="the gradients had stopped being finite by step 30"):
        loop.train(model, NLL(), batches, torch.device("cpu"))


def test_pre_emption_that_also_ends_the_loader_still_saves(store, tmp_path, monkeypatch):
    like_a_gpu(monkeypatch)
    model, job = folder.build(DROPPING), os.getpid()

    def preprocess(files):
        if os.getpid() != job:
            os.kill(job, signal.SIGTERM)
            time.sleep(0.2)
            os.kill(os.getpid(), signal.SIGKILL)
        return model.preprocess(files)

    batches = Batches(store, Alphabet(), SETTINGS["schedule"], 0, preprocess)
    monkeypatch.setattr(torch.utils.data._utils, "MP_STATUS_CHECK_INTERVAL", 0.1)
    checkpoint = Checkpoint(tmp_path / "checkpoint.pt")
    with pytest.raises(InterruptedError, match="at step 1"):
        loop.train(model, NLL(), batches, torch.device("cpu"), checkpoint)
    assert checkpoint.path.exists()


def test_a_job_of_an_earlier_run_that_starts_late_writes_nothing(store, tmp_path):
    locks = {"SEQCAL_LOCKS": str(tmp_path / "locks")}
    now = time.time()
    assert not command(store, tmp_path / "a", SEQCAL_PLANNED_AT=str(now), **locks).returncode
    shutil.rmtree(tmp_path / "a")
    late = command(store, tmp_path / "a", SEQCAL_PLANNED_AT=str(now - 1e-3), **locks)
    assert "a later run has taken over" in late.stderr and not (tmp_path / "a").exists()


def test_a_damaged_checkpoint_is_named_and_left(store, tmp_path, monkeypatch):
    checkpoint = stop_at_step_4(store, tmp_path, monkeypatch)
    checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    with pytest.raises(InputError, match=f"{checkpoint} is damaged; delete it"):
        trained(store, tmp_path)
    assert checkpoint.exists()


@pytest.mark.parametrize(("seconds", "written"), [("1e-9", "checkpoint.pt"), ("1e9", "weights|-c")])
def test_a_full_disk_is_named_and_harms_nothing(store, tmp_path, monkeypatch, seconds, written):
    checkpoint = stop_at_step_4(store, tmp_path, monkeypatch)
    saved = checkpoint.read_bytes()
    monkeypatch.setenv("SEQCAL_CHECKPOINT_SECONDS", seconds)
    with pytest.raises(OSError, match=f"too large: .*archive.*({written})"), disk_full_after(9000):
        trained(store, tmp_path)
    assert checkpoint.read_bytes() == saved
    assert not (tmp_path / "out").exists() and not list(tmp_path.rglob("*.partial"))
    assert not list(tmp_path.glob("archive/[!.]*"))


def test_two_processes_even_if_pre_empted_train_the_weights_that_one_does(store, tmp_path):
    plain = Card(use="own_parts:Plain", options={}, symbols=ENGLISH, max_length=25)
    team = tmp_path / "team"
    stopped = command(store, team, plain, processes=2, SIGNAL=str(signal.SIGTERM.value))
    assert "stopped at step 4" in stopped.stderr
    done = command(store, team, plain, processes=2)
    assert done.returncode == 0 and done.stderr.count("resuming at step 4") == 1, done.stderr
    assert json.loads((team / "out/model.json").read_text())["training"]["processes"] == 2
    alone = trained(store, tmp_path / "alone", plain)
    torch.testing.assert_close(weights_in(team), alone, rtol=0, atol=1e-5)
    torch.manual_seed(0)
    assert (alone["encoder.weight"] - folder.build(plain).encoder.weight).abs().mean() > 1e-3


def relabelled(store, place, labels):
    samples = [
        Sample(s.id, s.dataset, text, s.data) for s, text in zip(store, labels, strict=False)
    ]
    write_shard(place, 0, samples)
    write_manifest(place, 1, Outcomes())
    return Store(place)


def test_labels_too_long_for_ctc_are_counted_and_refused_if_most_are(store, tmp_path):
    ten_frames = Card(
        use="small-ctc", options={**SMALL, "width": 40}, symbols=ENGLISH, max_length=25
    )
    labels = ["abcdefghij", "abcdefghijk", "aaaaab", "aaaaaa"]  # they need 10, 11, 10 and 11
    trained(relabelled(store, tmp_path / "half", labels), tmp_path, ten_frames)
    assert json.loads((tmp_path / "out/model.json").read_text())["training"]["too_long"] == 16
    with pytest.raises(InputError, match="32 of 32 labels are too long"):
        trained(relabelled(store, tmp_path / "all", labels[1::2]), tmp_path, ten_frames)


@pytest.mark.parametrize(("code", "mined_again"), [("same", 6), ("edited", 10)])
def test_mining_goes_on_from_its_last_part(store, tmp_path, monkeypatch, code, mined_again):
    monkeypatch.setattr(parts, "PART_SIZE", 4)
    rivals, seen = mine_random.rivals, []

    def mine(name, code, killed_after=None):
        def counting(strings, *rest):
            if len(seen) == killed_after:
                raise KeyboardInterrupt
            seen.append(len(strings))
            return rivals(strings, *rest)

        seen.clear()
        monkeypatch.setattr(mine_random, "rivals", counting)
        mine_random.mine_random(store.folder, tmp_path / name, code, ENGLISH, 25, 10, 3, 0)
        return load_file(tmp_path / name)

    whole = mine("whole", "same")
    with pytest.raises(KeyboardInterrupt):
        mine("broken", "same", killed_after=1)
    assert not (tmp_path / "broken").exists()
    torch.testing.assert_close(mine("broken", code), whole)
    assert sum(seen) == mined_again and not list(tmp_path.glob(".*"))
