import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from seqcal.catalog import MODELS
from seqcal.check_gpu.gaps import Gap
from seqcal.check_gpu.losses import check_losses, check_mining
from seqcal.check_gpu.material import Material
from seqcal.check_gpu.models import check_model
from seqcal.check_gpu.speed import Speed, Timer
from seqcal.errors import InputError, exit_on_input_error
from seqcal.hardware import pick_device

SPEED_ROW = "{:<18}{:<7}{:<10}{:>11}{:>9}{:>11}  {}"


def main(arguments: list[str] | None = None) -> None:
    options = _parse(arguments)
    torch.set_num_threads(options.threads)
    with exit_on_input_error(), TemporaryDirectory() as scratch:
        try:
            failed = _check(options, Path(scratch))
        except torch.OutOfMemoryError:
            raise InputError("the GPU ran out of memory; lower --batch-size") from None
    if failed:
        sys.exit(f"\nFAILED: {'; '.join(failed)}")
    print("\nAll checks passed.")


def _parse(arguments: list[str] | None) -> Namespace:
    parser = ArgumentParser(
        "python -m seqcal.check_gpu", description="Check CUDA against the CPU, and time it."
    )
    add = parser.add_argument
    add("models", nargs="*", default=list(MODELS.entries), help="names or module:Class (all)")
    add("--device", choices=["cuda", "cpu"], default="cuda", help="cpu tries this command, small")
    add("--threads", type=int, default=min(os.cpu_count() or 1, 8), help="as in a config (up to 8)")
    add("--batch-size", type=int, help="timed in training (192, or 6 on a CPU); speech takes 1/3")
    add("--seconds", type=float, default=2, help="for each timing (2); 0 times nothing")
    options = parser.parse_args(arguments)
    if options.batch_size is None:
        options.batch_size = 192 if options.device == "cuda" else 6
    for name, least in (("threads", 1), ("batch_size", 2), ("seconds", 0)):
        if getattr(options, name) < least:
            parser.error(f"--{name.replace('_', '-')} must be {least} or more")
    return options


def _check(options: Namespace, scratch: Path) -> list[str]:
    """Print each result as it comes, and return the names of the checks that failed."""
    device = pick_device(options.device)
    material = Material(scratch, reduced=device.type == "cpu")
    subjects = {name: material.subject(name) for name in options.models}
    saved = {name: scratch / f"model-{number}" for number, name in enumerate(subjects)}
    title = torch.cuda.get_device_name(device) if device.type == "cuda" else "The CPU, reduced,"
    print(f"{title} against the CPU, with torch {torch.__version__}\n")
    print(f"{'':<18}{'check':<36}{'gap':>11}{'limit':>9}")

    failed = _show("losses", check_losses(device)) + _show("mining", check_mining(device))
    for name, subject in subjects.items():
        pick_device(options.device, subject.medium)
        failed += _show(name, check_model(subject, device, saved[name]))

    if options.seconds:
        timer = Timer(device, options.seconds)
        print("\n" + SPEED_ROW.format("", "", "", "samples/s", "of peak", "loading/s", "fed"))
        for name, subject in subjects.items():
            pick_device(options.device, subject.medium)
            for speed in timer.time_model(subject, saved[name], options.batch_size):
                print(_speed_row(name, speed), flush=True)
        print()
        for precision, peak in timer.peaks.items():
            print(f"Peak in {_short(precision)}: {peak / 1e12:.2f} TFLOP/s")
    return failed


def _show(part: str, gaps: Iterable[Gap]) -> list[str]:
    failed = []
    for gap in gaps:
        verdict = "ok" if gap.passed else "FAILED"
        print(
            f"{part:<17} {gap.check:<36}{gap.size:>11.4g}{gap.limit:>9.4g}  {verdict}", flush=True
        )
        failed += [] if gap.passed else [f"{part}: {gap.check}"]
    return failed


def _speed_row(name: str, speed: Speed) -> str:
    figures = f"{speed.samples:,.0f}", f"{speed.share_of_peak:.1%}", f"{speed.loading:,.0f}"
    fed = "yes" if speed.fed else "no"
    return SPEED_ROW.format(f"{name} ", speed.task, _short(speed.precision), *figures, fed)


def _short(precision: torch.dtype) -> str:
    return str(precision).removeprefix("torch.")


if __name__ == "__main__":
    main()
