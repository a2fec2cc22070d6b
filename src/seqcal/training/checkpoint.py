"""Saves a training now and then, and when it is told to stop, so that it can go on."""

import io
import os
import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from seqcal import team
from seqcal.errors import InputError
from seqcal.files import atomic

Parts = Mapping[str, Any]
"""Whatever has `state_dict` and `load_state_dict`, by name."""


class Checkpoint:
    """`path` must change with everything that the training depends on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seconds = float(os.environ.get("SEQCAL_CHECKPOINT_SECONDS", 120))
        self._saved_at = time.monotonic()
        self.told_to_stop = False

    def restore(self, parts: Parts) -> None:
        if not self.path.exists():
            return
        try:
            saved = torch.load(self.path, "cpu", weights_only=True)
        except (EOFError, OSError, RuntimeError, UnpicklingError):
            raise InputError(f"{self.path} is damaged; delete it to train from the start") from None
        for name, part in parts.items():
            if saved[name]:  # a scaler that was off, on a CPU, saved nothing
                part.load_state_dict(saved[name])

    def due(self) -> tuple[bool, bool]:
        """Whether to save now, and whether to stop then. The whole team gets one answer."""
        late = time.monotonic() - self._saved_at >= self._seconds
        save, stop = map(any, zip(*team.gather((late, self.told_to_stop)), strict=True))
        return save or stop, stop

    def save(self, parts: Parts) -> None:
        if team.LEADS:
            content = io.BytesIO()  # torch would report a full disk as an internal error
            torch.save({name: part.state_dict() for name, part in parts.items()}, content)
            with atomic(self.path) as partial:
                partial.write_bytes(content.getbuffer())
        self._saved_at = time.monotonic()

    @contextmanager
    def stopping_between_steps(self) -> Iterator[None]:
        def tell(*_: object) -> None:
            self.told_to_stop = True
            # A scheduler ends the loader's processes too, which would raise within the step.
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)

        before = {each: signal.signal(each, tell) for each in (signal.SIGTERM, signal.SIGINT)}
        try:
            yield
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)
