"""A cluster's job reads the Snakefile again, maybe days later. This keeps it to the run's plan.

Its result is filed under the settings and the code that the run began with.
"""

import os
import time
from base64 import b64decode, b64encode
from typing import Any

import yaml

from seqcal.ownership import PLANNED_AT

PLANNED_CONFIG = "SEQCAL_PLANNED_CONFIG"


def hand_over(config: dict[str, Any]) -> None:
    os.environ[PLANNED_AT] = str(time.time())
    # In base64, since some executors paste variables into a shell command.
    text = yaml.safe_dump(config, sort_keys=False)
    os.environ[PLANNED_CONFIG] = b64encode(text.encode()).decode()


def planned_config() -> dict[str, Any]:
    return yaml.safe_load(b64decode(os.environ[PLANNED_CONFIG]))
