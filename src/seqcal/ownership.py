"""Tells seqcal's and the user's code from libraries, and notices when it is edited mid-run."""

import os
import site
import sys
import sysconfig
import time
from pathlib import Path

from seqcal.errors import InputError

PACKAGE = Path(__file__).parent
PLANNED_AT = "SEQCAL_PLANNED_AT"
_LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


def is_own(file: str) -> bool:
    # A cluster's modules put further folders of installed packages on PYTHONPATH.
    installed = file.startswith(_LIBRARIES) or f"{os.sep}site-packages{os.sep}" in file
    return file.startswith(f"{PACKAGE}{os.sep}") or not installed


def refuse_edited_code() -> None:
    """A job's results are filed under the fingerprint that its code had when it was planned."""
    if PLANNED_AT not in os.environ:
        return
    files = [
        getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())
    ]
    for path in (Path(file) for file in files if isinstance(file, str) and is_own(file)):
        # A time in the future comes from a wrong clock, and would stop every run.
        if path.is_file() and float(os.environ[PLANNED_AT]) < path.stat().st_mtime <= time.time():
            raise InputError(f"{path} was edited after this run began; start the run again")
