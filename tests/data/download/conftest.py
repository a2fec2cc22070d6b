import subprocess
import sys
import time

import pytest

from .server import serve


@pytest.fixture
def server(tmp_path):
    with serve(tmp_path / "served") as running:
        yield running


@pytest.fixture
def kill_when():
    """Runs Python code in a process, and kills that as soon as `ready()` holds."""

    def run(code, ready):
        with subprocess.Popen([sys.executable, "-c", code]) as process:
            try:
                deadline = time.monotonic() + 60
                while not ready():
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.01)
            finally:
                process.kill()

    return run
