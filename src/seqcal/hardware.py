"""Picks the device, and the precision at which it trains fastest."""

import torch

from seqcal.errors import InputError, nearest

DEVICES = ("auto", "cpu", "cuda")


def pick_device(wanted: str = "auto", medium: str = "image") -> torch.device:
    if wanted not in DEVICES:
        raise InputError(f"unknown device '{wanted}'; {nearest(wanted, DEVICES)}")
    if wanted == "cuda" and not torch.cuda.is_available():
        raise InputError("the device 'cuda' was asked for, but torch finds no CUDA device")
    if wanted == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    # TensorFloat-32 keeps ten bits, too few for what is reported as a float32 confidence.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = medium == "image"  # it tunes anew for each shape of batch
    return torch.device("cuda")


def training_precision(device: torch.device) -> torch.dtype:
    """Half precision only where the hardware has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
