import copy

import pytest
import torch

from seqcal.training.optimiser import Optimiser
from seqcal.training.schedule import Schedule

THEIRS = {
    "adamw": lambda groups: torch.optim.AdamW(groups, 0.1, betas=(0.9, 0.98)),
    "adadelta": lambda groups: torch.optim.Adadelta(groups, 0.1, rho=0.95, eps=1e-8),
}


@pytest.mark.parametrize("name", THEIRS)
def test_it_steps_as_torch_does_and_skips_a_step_that_overflowed(name):
    torch.manual_seed(0)
    ours = torch.nn.Linear(3, 2)
    theirs = copy.deepcopy(ours)
    optimiser = Optimiser(ours.parameters(), Schedule(samples=1, optimizer=name, weight_decay=0.3))
    groups = [([theirs.weight], 0.3), ([theirs.bias], 0)]
    reference = THEIRS[name]([{"params": p, "weight_decay": decay} for p, decay in groups])
    scaler = torch.GradScaler("cpu")
    for factor in [1, 1, torch.inf, 1]:
        inputs = torch.randn(4, 3)
        scaler.scale(factor * ours(inputs).square().mean()).backward()
        scaler.unscale_(optimiser)
        scaler.step(optimiser, 0.1)
        scaler.update()
        optimiser.zero_grad()
        if factor == 1:
            theirs(inputs).square().mean().backward()
            reference.step()
            reference.zero_grad()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
