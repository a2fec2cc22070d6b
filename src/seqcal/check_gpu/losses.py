"""Checks each loss, and the miners of its strings, on a device against the CPU."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from torch import Tensor

from seqcal.catalog import METHODS
from seqcal.check_gpu import gaps
from seqcal.check_gpu.gaps import Gap, relative, share_unlike
from seqcal.check_gpu.material import CPU, MAX_LENGTH
from seqcal.mining.rivals import rivals
from seqcal.mining.semantic import best_cloze_strings
from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.language import ClozeNetwork
from seqcal.models.outputs import FrameOutput, StepOutput
from seqcal.models.strings import Similar, pack, to_width

CLASSES, POSITIONS, LISTED = 37, MAX_LENGTH + 1, 5
# Of every length to 16, with the repeats that CTC must part with a blank.
LABELS = pack([[1 + (n + place // 2) % 36 for place in range(n)] for n in range(1, 17)])
HEADS = {"attention": StepOutput, "ctc": FrameOutput}


def check_losses(device: torch.device) -> Iterator[Gap]:
    for (name, entry), head in product(METHODS.entries.items(), HEADS):
        if head == "attention" or "per-token" not in entry.tags:
            expected, found = (_backward(name, head, each) for each in (CPU, device))
            yield Gap(f"{name}, {head}: value", relative(expected[0], found[0]), gaps.VALUES)
            yield Gap(f"{name}, {head}: gradient", relative(expected[1], found[1]), gaps.VALUES)


def check_mining(device: torch.device) -> Iterator[Gap]:
    for name, search in (("perception", _perception), ("semantic", _semantic)):
        expected, found = search(CPU), search(device)
        yield Gap(f"{name} scores", relative(expected[1], found[1]), gaps.VALUES)
        lists = (
            rivals(strings, scores, LABELS.to(strings.device), LISTED, MAX_LENGTH).strings.tolist()
            for strings, scores in (expected, found)
        )
        yield Gap(f"{name} strings", share_unlike(*lists), gaps.STRINGS)


def _logits(device: torch.device) -> Tensor:
    """Half of the samples are nearly sure of their label's tokens, as a trained model is."""
    seeded = torch.Generator().manual_seed(0)
    logits = 3 * torch.randn(len(LABELS), POSITIONS, CLASSES, generator=seeded)
    logits[::2] += 12 * torch.eye(CLASSES)[to_width(LABELS, POSITIONS)[::2]]
    return logits.to(device)


def _backward(name: str, head: str, device: torch.device) -> tuple[Tensor, Tensor]:
    entry, labels = METHODS[name], to_width(LABELS, POSITIONS).to(device)
    options: dict[str, Any] = {option: values[-1] for option, values in entry.grid.items()}
    arguments: list[object] = [labels]
    if "confusions" in entry.needs:
        options["confusions"] = {(0, 3, 3): 2, (0, 3, 4): 5}
    elif entry.needs:
        strings = torch.stack([labels.roll(n + 1, 0) for n in range(LISTED)], 1)
        arguments.append(Similar(strings, strings[..., 0] % 4 > 0))
    logits = _logits(device).requires_grad_()
    value = METHODS.load(name)(**options).to(device)(HEADS[head](logits), *arguments)
    return value, torch.autograd.grad(value, logits)[0]


@torch.inference_mode()
def _perception(device: torch.device) -> tuple[Tensor, Tensor]:
    frames = torch.arange(len(LABELS), device=device) + POSITIONS - len(LABELS)
    return best_ctc_strings(FrameOutput(_logits(device), frames), LISTED + 1)


@torch.inference_mode()
def _semantic(device: torch.device) -> tuple[Tensor, Tensor]:
    torch.manual_seed(0)
    network, labels = ClozeNetwork(CLASSES, 64, 2).to(device).eval(), LABELS.to(device)
    return best_cloze_strings(network(labels), labels, LISTED + 1)
