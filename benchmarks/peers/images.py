"""The peers that corrupt and render images."""

import io
import json
import random
from pathlib import Path

import numpy as np

from benchmarks.row import Run

COMPARED = np.s_[::17]  # of a crop's values, since all of them would be slow to send


def described(word: str, jpeg: bytes) -> tuple[str, str]:
    return word, jpeg.hex()


def imaug_corruptions(folder: Path, names: list[str]) -> Run:
    from imgaug.augmenters import imgcorruptlike

    crops = np.load(folder / "crops.npy")
    corruptions = [getattr(imgcorruptlike, f"apply_{name}") for name in names]
    return lambda: [
        corrupt(crop, 1 + n % 5, seed=n).ravel()[COMPARED]
        for corrupt in corruptions
        for n, crop in enumerate(crops)
    ]


def trdg_words(folder: Path) -> Run:
    """With its cheap effects: skew, colour, a noisy ground and blur. Its warps are far slower."""
    from trdg.data_generator import FakeTextDataGenerator

    words, fonts = json.loads((folder / "words.json").read_text())
    effects = dict(skewing_angle=5, random_skew=True, blur=1, random_blur=True, background_type=0)
    effects |= dict(distorsion_type=0, distorsion_orientation=0, is_handwritten=False)
    look = dict(size=32, text_color="#000000,#888888", margins=(2, 2, 2, 2), fit=True, width=-1)
    look |= dict(alignment=0, orientation=0, space_width=1, character_spacing=0, word_split=False)
    files = dict(out_dir=None, extension=None, name_format=2, output_mask=False, image_dir=None)
    options = effects | look | files

    def jpeg(word: str) -> bytes:
        image = FakeTextDataGenerator.generate(0, word, random.choice(fonts), **options)
        image.save(file := io.BytesIO(), "JPEG")
        return file.getvalue()

    return lambda: [described(word, jpeg(word)) for word in words]
