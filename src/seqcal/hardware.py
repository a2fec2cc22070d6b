"""Picks the device, and the precision at which it trains fastest."""

import os

import torch

from seqcal.cards import own_card
from seqcal.errors import InputError, nearest

DEVICES = ("auto", "cpu", "cuda")


def pick_device(wanted: str = "auto", medium: str = "image") -> torch.device:
    if wanted not in DEVICES:
        raise InputError(f"unknown device '{wanted}'; {nearest(wanted, DEVICES)}")
    if wanted == "cpu" or (wanted == "auto" and not torch.cuda.is_available()):
        # Sums round differently for each count of threads, and Snakemake lowers it to --cores.
        if threads := os.environ.get("SEQCAL_THREADS"):
            torch.set_num_threads(int(threads))
        return torch.device("cpu")
    torch.cuda.set_device(own_card())
    # TensorFloat-32 keeps ten bits, too few for what is reported as a float32 confidence.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = medium == "image"  # it tunes anew for each shape of batch
    return torch.device("cuda", own_card())


def training_precision(device: torch.device) -> torch.dtype:
    """Half precision only where the hardware has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
