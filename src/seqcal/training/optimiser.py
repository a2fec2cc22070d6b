"""AdamW and Adadelta. torch's own classes import its compiler, which costs each job a second."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adadelta import adadelta
from torch.optim.adamw import adamw

from seqcal.training.schedule import Schedule


class Optimiser:
    """As much of `torch.optim.Optimizer` as a `GradScaler` and a checkpoint need."""

    def __init__(self, parameters: Iterable[nn.Parameter], schedule: Schedule) -> None:
        self._update, *self._means = {
            "adamw": (self._adamw, "exp_avgs", "exp_avg_sqs"),
            "adadelta": (self._adadelta, "square_avgs", "acc_deltas"),
        }[schedule.optimizer]
        # The scaler then sets `found_inf` for the fused kernel, and need not wait for the GPU.
        self._step_supports_amp_scaling = schedule.optimizer == "adamw"
        self._state = {
            weights: (torch.zeros_like(weights), torch.zeros_like(weights), weights.new_zeros(()))
            for weights in parameters
        }
        """Two running means, and the count of steps."""
        self.param_groups: list[dict[str, Any]] = [
            {"params": [p for p in self._state if p.ndim > 1], "decay": schedule.weight_decay},
            {"params": [p for p in self._state if p.ndim <= 1], "decay": 0.0},
        ]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group in self.param_groups:
            used = [(p, p.grad, *self._state[p]) for p in group["params"] if p.grad is not None]
            if not used:
                continue
            columns: list[Any] = [list(column) for column in zip(*used, strict=True)]
            names = "params", "grads", *self._means, "state_steps"
            tensors = dict(zip(names, columns, strict=True))
            self._update(**tensors, lr=rate, weight_decay=group["decay"], eps=1e-8, maximize=False)

    def _adamw(self, **given: Any) -> None:
        plain: dict[str, Any] = {"max_exp_avg_sqs": [], "amsgrad": False}
        overflowed = getattr(self, "found_inf", None)
        adamw(**given, **plain, beta1=0.9, beta2=0.98, fused=True, found_inf=overflowed)

    def _adadelta(self, **given: Any) -> None:
        adadelta(**given, rho=0.95, foreach=True)  # as deep-text-recognition-benchmark sets it

    def zero_grad(self) -> None:
        for weights in self._state:
            weights.grad = None

    def state_dict(self) -> list[Tensor]:
        return [tensor for tensors in self._state.values() for tensor in tensors]

    def load_state_dict(self, saved: list[Tensor]) -> None:
        for own, tensor in zip(self.state_dict(), saved, strict=True):
            own.copy_(tensor)
