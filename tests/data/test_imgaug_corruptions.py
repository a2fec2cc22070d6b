"""imgaug lives in an environment of its own, whose interpreter SEQCAL_IMGAUG_PYTHON names."""

import os
import subprocess
from pathlib import Path

import pytest

PYTHON = os.environ.get("SEQCAL_IMGAUG_PYTHON")
CHECK = """
import numpy as np
from seqcal.catalog import CORRUPTIONS

names = [name for name, entry in CORRUPTIONS.entries.items() if "imgaug" in entry.tags]
for name in names:
    for size in [(9, 14), (33, 40)]:
        crop = np.random.RandomState(0).randint(256, size=(*size, 3)).astype(np.uint8)
        one, again = (CORRUPTIONS.load(name)(crop, 3, np.random.RandomState(1)) for _ in "12")
        assert (one.shape, one.dtype) == (crop.shape, crop.dtype), name
        assert (one == again).all() and (one != crop).any(), name
print(len(names))
"""


@pytest.mark.skipif(not PYTHON, reason="SEQCAL_IMGAUG_PYTHON names no environment with imgaug")
def test_each_changes_a_crop_of_any_size_the_same_way_for_a_seed():
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "src")}
    done = subprocess.run([PYTHON, "-c", CHECK], env=environment, capture_output=True, text=True)
    assert done.stdout == "15\n", done.stderr
