"""Gives each of a pipeline's jobs its own GPU, which Snakemake counts but does not assign."""

import os
from functools import cache
from pathlib import Path
from tempfile import gettempdir

import torch

from seqcal import team
from seqcal.errors import InputError
from seqcal.locks import LOCKS, lease


def count_cards(needed: int = 1) -> int:
    """How many GPUs CUDA_VISIBLE_DEVICES leaves us."""
    found = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if not found:
        raise InputError("the device 'cuda' was asked for, but torch finds no CUDA device")
    if found < needed:
        raise InputError(f"{needed} processes need a GPU each, but torch finds only {found}")
    return found


@cache
def own_card() -> int:
    """Waits for a card that no other job of this user has, from whatever folder it runs."""
    cards = range(count_cards(team.SIZE))
    if LOCKS not in os.environ:
        return team.RANK
    # By UUID, since each CUDA_VISIBLE_DEVICES numbers the cards in its own way.
    folder = Path(gettempdir(), f"seqcal-cards-{os.getuid()}")
    paths = [folder / str(torch.cuda.get_device_properties(card).uuid) for card in cards]
    return team.gather(lease(paths, team.SIZE) if team.LEADS else [])[0][team.RANK]
