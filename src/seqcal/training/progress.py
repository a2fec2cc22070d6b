"""Counts a training's steps, watches its loss, and logs whole lines, as jobs share a terminal."""

import logging
import math
import time

import torch
from torch import Tensor

from seqcal import team
from seqcal.errors import DivergedError, InputError
from seqcal.training.schedule import Schedule

log = logging.getLogger(__name__)

REPORT_EVERY_SECONDS = 15
LEAST_SCALE = 2**-8
"""A GPU's scaler skips each step whose gradient is not finite, and halves its scale."""


class Progress:
    def __init__(self, schedule: Schedule) -> None:
        self.steps = 0
        self.too_long = 0
        """Samples that taught nothing, since CTC had fewer frames than their labels need."""
        self._schedule = schedule
        self._start = self._reported = time.monotonic()
        self._unread: list[Tensor] = []  # reading stalls a GPU
        self._losses: list[float] = []

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def samples(self) -> int:
        return self.steps * self._schedule.batch_size

    def add(self, loss: Tensor, too_long: Tensor) -> None:
        self.steps += 1
        self._unread.append(torch.stack([loss.detach().float(), too_long]))

    def check(self, weights: list[Tensor], scale: float) -> None:
        """Raise if the steps since the last check went wrong. The whole team calls it together."""
        own = torch.stack(self._unread).cpu().numpy()
        losses, too_long = sum(team.gather(own)).T  # type: ignore[union-attr]
        self._unread.clear()
        self._losses += (losses / team.SIZE).tolist()
        self.too_long += int(too_long.sum())
        for step, loss in enumerate(losses, self.steps - len(losses) + 1):
            if not math.isfinite(loss):
                raise DivergedError(f"the loss became {loss} at step {step}")
        if not torch.nn.utils.get_total_norm(weights, math.inf).isfinite():
            raise DivergedError(f"a weight had stopped being finite by step {self.steps}")
        if scale < LEAST_SCALE:
            raise DivergedError(f"the gradients had stopped being finite by step {self.steps}")
        if 2 * self.too_long > self.samples:
            raise InputError(
                f"{self.too_long} of {self.samples} labels are too long for the frames that this "
                "CTC model gives; raise its width, or lower its stride"
            )
        self._report()

    def state_dict(self) -> tuple[int, int, float]:
        return self.steps, self.too_long, self.seconds

    def load_state_dict(self, saved: tuple[int, int, float]) -> None:
        self.steps, self.too_long, seconds = saved
        self._start = time.monotonic() - seconds
        log.info("resuming at step %d of %d", self.steps, self._schedule.steps)

    def _report(self) -> None:
        left = self._schedule.steps - self.steps
        if left and time.monotonic() - self._reported < REPORT_EVERY_SECONDS:
            return
        log.info(
            "step %d of %d, loss %.3f, %.0f samples/s, %.0f s left%s",
            *(self.steps, self._schedule.steps, sum(self._losses) / len(self._losses)),
            *(self.samples / self.seconds, left * self.seconds / self.steps),
            f"; {self.too_long} labels too long for CTC" if self.too_long else "",
        )
        self._reported, self._losses = time.monotonic(), []
