"""The training loop, for every model, loss and device."""

import logging
import math
import time
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader

from seqcal.errors import InputError
from seqcal.hardware import training_precision
from seqcal.training.batches import Batch, Batches
from seqcal.training.schedule import Schedule

log = logging.getLogger(__name__)

REPORT_EVERY_SECONDS = 15


def train(
    model: nn.Module, loss: nn.Module, batches: Batches, device: torch.device
) -> dict[str, Any]:
    """Train `model` in place, and return a record of the run."""
    schedule = batches.schedule
    precision = training_precision(device)
    model.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    loss.to(device)
    parameters = [*model.parameters(), *loss.parameters()]
    optimiser = _optimiser(parameters, schedule)
    # With bfloat16 too, since autocast may run cuDNN's LSTM in float16 regardless.
    scaler = torch.GradScaler(device.type, enabled=device.type == "cuda")
    # A GPU leaves the job's threads free to prepare batches.
    loaders = torch.get_num_threads() - 1 if device.type == "cuda" else 0
    loader = DataLoader(batches, None, num_workers=loaders, pin_memory=device.type == "cuda")
    progress = _Progress(schedule)

    batch: Batch
    for step, batch in enumerate(loader):
        inputs, labels, similar = batch.to(device)
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            output = model(inputs, labels)
        value = loss(output, labels) if similar is None else loss(output, labels, similar)
        if other := output.companion:
            value = (1 - other.share) * value + other.share * other.output.nll(labels)
        scaler.scale(value).backward()
        scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_(parameters, schedule.clip, foreach=True)
        for group in optimiser.param_groups:
            group["lr"] = schedule.rate(step)
        scaler.step(optimiser)
        scaler.update()
        optimiser.zero_grad()
        progress.add(value.detach())

    model.eval()
    return {
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu",
        "precision": str(precision).removeprefix("torch."),
        "samples_seen": schedule.steps * schedule.batch_size,
        "seconds": round(progress.elapsed, 1),
    }


def _optimiser(parameters: list[nn.Parameter], schedule: Schedule) -> torch.optim.Optimizer:
    matrices = [parameter for parameter in parameters if parameter.ndim > 1]
    scales_and_biases = [parameter for parameter in parameters if parameter.ndim <= 1]
    groups: list[dict[str, Any]] = [
        {"params": matrices, "weight_decay": schedule.weight_decay},
        {"params": scales_and_biases, "weight_decay": 0.0},
    ]
    if schedule.optimizer == "adadelta":  # as deep-text-recognition-benchmark sets it
        return torch.optim.Adadelta(groups, rho=0.95, eps=1e-8, foreach=True)
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


class _Progress:
    """Logs whole lines, which stay readable when jobs share a terminal."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._start = time.monotonic()
        self._reported = 0.0
        self._steps = 0
        self._losses: list[torch.Tensor] = []

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    def add(self, loss: torch.Tensor) -> None:
        self._steps += 1
        self._losses.append(loss)  # read only when reporting, since reading stalls a GPU
        left = self._schedule.steps - self._steps
        if left and self.elapsed - self._reported < REPORT_EVERY_SECONDS:
            return
        mean = torch.stack(self._losses).mean().item()
        if not math.isfinite(mean):
            raise InputError(
                f"the loss became {mean} by step {self._steps}; "
                "lower the learning_rate, or the weight of the method's own term"
            )
        self._reported, self._losses = self.elapsed, []
        pace = self._steps / self.elapsed
        log.info(
            "step %d of %d, loss %.3f, %.0f samples/s, %.0f s left",
            *(self._steps, self._schedule.steps, mean),
            *(pace * self._schedule.batch_size, left / pace),
        )
