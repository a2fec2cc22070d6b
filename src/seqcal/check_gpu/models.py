"""Checks one model on a device: its training, and its answers against the CPU's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor, nn

from seqcal.calibrators.decoding import Decoding
from seqcal.check_gpu import gaps
from seqcal.check_gpu.gaps import Gap, joined, relative, share_unlike
from seqcal.check_gpu.material import CPU, Subject
from seqcal.inference import Reader
from seqcal.losses.nll import NLL
from seqcal.models import folder
from seqcal.models.recognizer import Recognizer
from seqcal.training.batches import Batch, Batches
from seqcal.training.checkpoint import Checkpoint
from seqcal.training.loop import train

STEPS = 4
STEPS_ON_GPU = 32
"""In half precision, the first few are skipped while the loss's scale settles."""
BATCH_SIZE = 4
SAMPLES_READ = 16
# The others draw dropout and augmentation from their device's own generator.
TRAIN_ALIKE = ("small-attention", "small-ctc")


def check_model(subject: Subject, device: torch.device, saved: Path) -> Iterator[Gap]:
    """Leaves the trained model in the new folder `saved`, where the timer reads it."""
    model = subject.build()
    steps = STEPS if device == CPU else STEPS_ON_GPU
    batches = subject.batches(model, steps, BATCH_SIZE, learning_rate=3e-4)
    before = _training_loss(model, batches, device)
    train(model, NLL(), batches, device)
    after = _training_loss(model, batches, device)
    yield Gap("loss after training, over before", after / before, 0.9999)

    saved.mkdir()
    folder.save(saved, model, subject.card, {})
    expected, found = (_backward(saved, batches[0], each) for each in (CPU, device))
    yield Gap("logits", relative(expected[0], found[0]), gaps.VALUES)
    yield Gap("gradient", relative(expected[1], found[1]), gaps.GRADIENTS)
    yield from _check_reading(saved, subject.files(SAMPLES_READ), device)
    yield from _check_updates(subject, device, saved / "checkpoint.pt")


@torch.no_grad()
def _training_loss(model: Recognizer, batches: Batches, device: torch.device) -> float:
    torch.manual_seed(0)
    model.to(device).train()
    shown = (batches[step].to(device) for step in range(len(batches)))
    return sum(float(model(inputs, labels).nll(labels)) for inputs, labels, _ in shown)


def _backward(saved: Path, batch: Batch, device: torch.device) -> tuple[Tensor, Tensor]:
    """The logits for the labels, and the gradient of their loss."""
    model = folder.load(saved)[0].to(device)
    for part in model.modules():
        if isinstance(part, nn.RNNBase):
            part.train()  # or cuDNN refuses the backward pass
    inputs, labels, _ = batch.to(device)
    output = model(inputs, labels)
    output.nll(labels).backward()
    return output.logits[output.supervised(labels)], joined(p.grad for p in model.parameters())


def _check_reading(saved: Path, files: list[bytes], device: torch.device) -> Iterator[Gap]:
    @torch.inference_mode()
    def read(where: torch.device, beam: int) -> list[tuple[str, float]]:
        reader = Reader(saved, where.type, Decoding(beam=beam))
        readings = reader.read(files)
        return [pair for r in readings for pair in zip(r.texts, r.log_confidence(), strict=True)]

    for name, beam in (("greedy", 1), ("beam", 4)):
        expected, found = read(CPU, beam), read(device, beam)
        unlike = share_unlike(*([text for text, _ in each] for each in (expected, found)))
        yield Gap(f"{name} strings", unlike, gaps.STRINGS)
        alike = [(a[1], b[1]) for a, b in zip(expected, found, strict=True) if a[0] == b[0]]
        confidences = torch.tensor(alike, dtype=torch.float64).reshape(-1, 2)
        yield Gap(f"{name} log confidence", relative(*confidences.T), gaps.VALUES)


def _check_updates(subject: Subject, device: torch.device, path: Path) -> Iterator[Gap]:
    start = joined(subject.build().parameters())

    def update(where: torch.device, checkpoint: Checkpoint | None = None, seed: int = 0) -> Tensor:
        model = subject.build(seed)
        # Adam would blow the rounding of a gradient near zero up to a whole step.
        batches = subject.batches(
            model, STEPS, BATCH_SIZE, optimizer="adadelta", learning_rate=0.01
        )
        train(model, NLL(), batches, where, checkpoint, torch.float32)
        return joined(model.parameters()) - start

    unbroken = update(device)
    with suppress(InterruptedError):
        update(device, _StopAtOnce(path))
    resumed = update(device, Checkpoint(path), seed=1)  # right only if the weights are restored
    yield Gap("resumed training", relative(unbroken, resumed), gaps.UPDATES)
    if subject.card.use in TRAIN_ALIKE:
        yield Gap("training", relative(update(CPU), unbroken), gaps.UPDATES)


class _StopAtOnce(Checkpoint):
    def due(self) -> tuple[bool, bool]:
        return True, True
