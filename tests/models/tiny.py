"""Options that make a model of each head and medium tiny, and files for it to read."""

import io

import numpy as np
import soundfile
from PIL import Image

SMALL = {"channels": 8, "hidden": 8}
SPEECH = {"size": "reduced", "rate": 8000}
MODELS = {"small-attention": SMALL, "small-ctc": SMALL, "u2-tfm": SPEECH, "u2-ctc": SPEECH}


def files(use):
    """Sounds differ in length, so a batch of them is padded."""
    random, made = np.random.default_rng(0), []
    for samples in (2400, 5600, 4000):
        file = io.BytesIO()
        if use.startswith("u2"):
            soundfile.write(file, random.uniform(-0.5, 0.5, samples), 8000, format="FLAC")
        else:
            Image.fromarray(random.integers(256, size=(32, 90), dtype=np.uint8)).save(file, "PNG")
        made.append(file.getvalue())
    return made
