"""The base of the datasets whose words come ready cut."""

from collections.abc import Iterator
from pathlib import Path

from seqcal.data.publishers.published import Published, read_image
from seqcal.data.publishers.words import Crop
from seqcal.data.source import Sample


class CropSet(Published[Crop]):
    """Each image is one word, and is stored byte for byte."""

    def samples(self, record: Crop, image_folders: list[Path]) -> Iterator[Sample]:
        image, label, left_out = record
        data = b"" if left_out else read_image(image, image_folders)
        yield Sample(f"{self.dataset}/{image}", self.dataset, label, data, left_out)
