"""What differs between images and audio before a model sees them.

Implementations are named, not imported, so that a store depends only on its own medium's code.
"""

from typing import Literal, NamedTuple

MediumName = Literal["image", "audio"]


class Medium(NamedTuple):
    inspect: str
    """Gives a file's length in seconds, or raises InputError if it cannot be used."""
    overlap: str
    """Finds the samples that reappear in a test set."""
    corrupt: str
    """Changes a file by a function of what it holds: pixels, or a waveform."""


MEDIA: dict[MediumName, Medium] = {
    "image": Medium(
        "seqcal.data.images:inspect",
        "seqcal.data.overlap:Overlap",
        "seqcal.data.images:altered",
    ),
    "audio": Medium(
        "seqcal.data.speech.audio:inspect",
        "seqcal.data.speech.overlap:Overlap",
        "seqcal.data.speech.audio:altered",
    ),
}
