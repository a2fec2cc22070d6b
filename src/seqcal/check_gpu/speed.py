"""Times a model's training and reading, and sets them against what the device can multiply."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import torch
from torch.utils.flop_counter import FlopCounterMode

from seqcal.check_gpu.material import Subject
from seqcal.hardware import training_precision
from seqcal.inference import Reader
from seqcal.losses.nll import NLL
from seqcal.models.decoding import decode
from seqcal.training.checkpoint import Checkpoint
from seqcal.training.loop import train

UNTIMED_STEPS = 3
"""In which loaders start, and cuDNN tries its kernels."""
MOST_STEPS = 1_000_000


class Speed(NamedTuple):
    task: str
    precision: torch.dtype
    samples: float
    """A second, from encoded files."""
    share_of_peak: float
    loading: float
    """Samples a second that the task's loaders could prepare."""
    fed: bool


class Timer:
    def __init__(self, device: torch.device, seconds: float) -> None:
        """`seconds` are spent on each figure."""
        self.device, self.seconds = device, seconds
        self.peaks = {
            each: self._peak(each) for each in (training_precision(device), torch.float32)
        }

    def time_model(self, subject: Subject, saved: Path, batch_size: int) -> Iterator[Speed]:
        for precision in self.peaks:
            yield self._training(subject, saved, batch_size, precision)
        yield self._reading(subject, saved)

    def _peak(self, precision: torch.dtype) -> float:
        """Operations a second in one large matrix product."""
        side = 8192 if self.device.type == "cuda" else 512
        matrix = torch.randn(side, side, dtype=precision, device=self.device)
        return 2 * side**3 * self._rate(lambda: matrix @ matrix)

    def _training(
        self, subject: Subject, saved: Path, batch_size: int, precision: torch.dtype
    ) -> Speed:
        model = subject.build()
        size = max(batch_size // 3, 2) if model.medium == "audio" else batch_size
        batches = subject.batches(model, MOST_STEPS, size, learning_rate=1e-5)
        watch = _Stopwatch(saved / "never written", self)
        with suppress(InterruptedError):
            train(model, NLL(), batches, self.device, watch, precision)
        samples, steps = watch.rate * size, count()

        inputs, labels, _ = batches[0].to(self.device)
        work = _operations(lambda: model(inputs, labels).nll(labels).backward())
        loaders = max(torch.get_num_threads() - 1, 1)
        loading = loaders * size * self._rate(lambda: batches[next(steps)], share=0.2)
        share = work * watch.rate / self.peaks[precision]
        # Starved, a training runs at just the loaders' rate.
        return Speed("train", precision, samples, share, loading, loading > 1.5 * samples)

    def _reading(self, subject: Subject, saved: Path) -> Speed:
        reader = Reader(saved, self.device.type)
        files = subject.files(reader.batch_size)
        rate = self._rate(lambda: [reading.texts for reading in reader.read(files)])
        loading = self._rate(lambda: reader.model.preprocess(files), share=0.2)
        few = torch.from_numpy(reader.model.preprocess(files[:8])).to(self.device)
        work = _operations(lambda: decode(reader.model, few)) * len(files) / len(few)
        share = work * rate / self.peaks[torch.float32]
        # Reading loads in its own thread, so it is fed if that takes under a third of its time.
        fed = loading > 3 * rate
        return Speed("read", torch.float32, rate * len(files), share, loading * len(files), fed)

    def now(self) -> float:
        torch.get_device_module(self.device).synchronize(self.device)
        return time.perf_counter()

    def _rate(self, work: Callable[[], object], share: float = 1) -> float:
        """Calls a second, after one to warm up."""
        work()
        start, calls, passed = self.now(), 0, 0.0
        while passed < share * self.seconds:
            work()
            calls, passed = calls + 1, self.now() - start
        return calls / passed


class _Stopwatch(Checkpoint):
    """The loop asks its checkpoint after each step, so this can time the real loop and end it."""

    def __init__(self, path: Path, timer: Timer) -> None:
        super().__init__(path)
        self._timer, self._steps, self._start, self.rate = timer, -UNTIMED_STEPS, 0.0, 0.0

    def due(self) -> tuple[bool, bool]:
        self._steps += 1
        if self._steps == 0:
            self._start = self._timer.now()
        over = self._steps > 0 and time.perf_counter() - self._start >= self._timer.seconds
        if over:
            self.rate = self._steps / (self._timer.now() - self._start)
        return False, over


def _operations(work: Callable[[], object]) -> int:
    # The counter cannot see into cuDNN's LSTM.
    with torch.backends.cudnn.flags(enabled=False), FlopCounterMode(display=False) as counter:
        work()
    return counter.get_total_flops()
