"""The processes that torchrun starts to train one model. Without it, a team of one."""

import atexit
import os
from datetime import timedelta
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

Value = TypeVar("Value")

RANK = int(os.environ["RANK"]) if "TORCHELASTIC_RUN_ID" in os.environ else 0
SIZE = int(os.environ["WORLD_SIZE"]) if "TORCHELASTIC_RUN_ID" in os.environ else 1
LEADS = RANK == 0
"""Only the leader writes files and logs."""


def gather(own: Value) -> list[Value]:
    """Every process's value, the leader's first. All must call this together."""
    if SIZE == 1:
        return [own]
    values: list[Any] = [None] * SIZE
    connection().all_gather_object(values, own)
    return values


@cache
def connection() -> ModuleType:
    """`torch.distributed`, with a default group on the CPU, where talk does not stall a GPU."""
    from torch import distributed

    # The others wait for as long as the leader waits for a lock or for cards.
    distributed.init_process_group("gloo", timeout=timedelta(days=30))
    atexit.register(distributed.destroy_process_group)
    return distributed
