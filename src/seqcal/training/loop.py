"""The training loop, for every model, loss and device, in one process or several."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from seqcal import team
from seqcal.hardware import training_precision
from seqcal.models.outputs import FrameOutput
from seqcal.models.strings import Similar
from seqcal.training.batches import Batch, Batches
from seqcal.training.checkpoint import Checkpoint
from seqcal.training.optimiser import Optimiser
from seqcal.training.progress import Progress

CHECK_EVERY_STEPS = 50


def train(
    model: nn.Module,
    loss: nn.Module,
    batches: Batches,
    device: torch.device,
    checkpoint: Checkpoint | None = None,
    precision: torch.dtype | None = None,
) -> dict[str, Any]:
    """Train `model` in place, from `checkpoint` if that was saved, and return a record."""
    schedule, precision = batches.schedule, precision or training_precision(device)
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    objective = _Objective(model, loss.to(device), precision).train()
    parameters = list(objective.parameters())
    optimiser, progress = Optimiser(parameters, schedule), Progress(schedule)
    scaler = _scaler(device, precision)
    parts = {"weights": objective, "optimiser": optimiser, "scaler": scaler, "progress": progress}
    if checkpoint:
        checkpoint.restore(parts)
    shared = _shared(objective, device)

    with checkpoint.stopping_between_steps() if checkpoint else nullcontext():
        for batch in _loaded(batches, progress.steps, device, checkpoint):
            _seed(device, batches.seed, progress.steps)
            value, too_long = shared(*batch.to(device))
            scaler.scale(value).backward()
            scaler.unscale_(optimiser)
            nn.utils.clip_grad_norm_(parameters, schedule.clip, foreach=True)
            scaler.step(optimiser, schedule.rate(progress.steps))
            scaler.update()
            optimiser.zero_grad()
            progress.add(value, too_long)

            save, stop = checkpoint.due() if checkpoint else (False, False)
            if save or progress.steps % CHECK_EVERY_STEPS == 0 or progress.steps == schedule.steps:
                progress.check([weights.detach() for weights in parameters], scaler.get_scale())
            if checkpoint and save:
                checkpoint.save(parts)
            if stop:
                raise InterruptedError(f"stopped at step {progress.steps}, to go on from there")

    model.eval()
    return {
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu",
        "processes": team.SIZE,
        "precision": str(precision).removeprefix("torch."),
        "samples_seen": progress.samples,
        "too_long": progress.too_long,
        "seconds": round(progress.seconds, 1),
    }


class _Objective(nn.Module):
    """The model and the loss as one, since a loss may have weights to share and to save too."""

    def __init__(self, model: nn.Module, loss: nn.Module, precision: torch.dtype) -> None:
        super().__init__()
        self.model, self.loss, self.precision = model, loss, precision

    def forward(
        self, inputs: Tensor, labels: Tensor, similar: Similar | None
    ) -> tuple[Tensor, Tensor]:
        """The loss, and how many of the labels are too long for CTC."""
        with torch.autocast(labels.device.type, self.precision, self.precision != torch.float32):
            output = self.model(inputs, labels)
        value = self.loss(output, labels) if similar is None else self.loss(output, labels, similar)
        if other := output.companion:
            value = (1 - other.share) * value + other.share * other.output.nll(labels)
        for each in (output, other and other.output):
            if isinstance(each, FrameOutput):
                return value, (~each.can_write(labels[:, None])).sum()
        return value, labels.new_zeros(())


def _shared(objective: nn.Module, device: torch.device) -> nn.Module:
    """Averages the gradients over the team."""
    if team.SIZE == 1:
        return objective
    group = team.connection().new_group(backend="nccl" if device.type == "cuda" else "gloo")
    return nn.parallel.DistributedDataParallel(objective, process_group=group)


def _loaded(
    batches: Batches, first: int, device: torch.device, checkpoint: Checkpoint | None
) -> Iterator[Batch]:
    steps, on_gpu = range(first, len(batches)), device.type == "cuda"
    workers = _loader_processes(device)
    loader = iter(DataLoader(batches, None, sampler=steps, num_workers=workers, pin_memory=on_gpu))
    for step in steps:
        try:
            yield next(loader)
        except RuntimeError:
            if not (checkpoint and checkpoint.told_to_stop):
                raise
            yield batches[step]  # the signal has ended the loader's processes


def _loader_processes(device: torch.device) -> int:
    """A GPU leaves the job's threads free to prepare batches."""
    return max(torch.get_num_threads() // team.SIZE - 1, 1) if device.type == "cuda" else 0


def _scaler(device: torch.device, precision: torch.dtype) -> Any:
    # With bfloat16 too, since autocast may run cuDNN's LSTM in float16 regardless.
    scaled = device.type == "cuda" and precision != torch.float32
    return torch.GradScaler(device.type, enabled=scaled)


def _seed(device: torch.device, seed: int, step: int) -> None:
    """Dropout and augmentation depend on the step's number, and not on the steps before."""
    own = int(np.random.SeedSequence([seed, step, team.RANK]).generate_state(1)[0])
    torch.default_generator.manual_seed(own)
    if device.type == "cuda":
        torch.cuda.manual_seed(own)
