"""Paces lines of progress. They are whole lines, since jobs share a terminal and keep logs."""

import time

SECONDS_BETWEEN_LINES = 10.0


class Pace:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def due(self) -> bool:
        if time.monotonic() - self._last < SECONDS_BETWEEN_LINES:
            return False
        self._last = time.monotonic()
        return True
