"""Finds samples that reappear in a test set, even if they were cropped afresh."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from seqcal.data.images import GreyCrops
from seqcal.data.source import Sample

THUMBNAIL = GreyCrops(height=20, width=56)
MARGIN = 2
MIN_CORRELATION = 0.9


class Overlap:
    """A sample reappears if a test sample has its label and, up to a small shift, its picture."""

    def __init__(self, test: Iterable[Sample]) -> None:
        self._centres: dict[str, list[NDArray[np.float32]]] = defaultdict(list)
        for sample in test:
            views = _views(sample)
            self._centres[sample.label].append(views[len(views) // 2].copy())

    def __contains__(self, sample: Sample) -> bool:
        centres = self._centres.get(sample.label)
        if not centres:
            return False
        return bool((_views(sample) @ np.stack(centres).T).max() >= MIN_CORRELATION)


def _views(sample: Sample) -> NDArray[np.float32]:
    """The thumbnail's middle at every shift, each scaled so that a dot product is a correlation."""
    thumbnail = THUMBNAIL([sample.data])[0].astype(np.float32)
    window = (THUMBNAIL.height - 2 * MARGIN, THUMBNAIL.width - 2 * MARGIN)
    views = sliding_window_view(thumbnail, window).reshape(-1, window[0] * window[1])
    views = views - views.mean(axis=1, keepdims=True)
    return views / (np.linalg.norm(views, axis=1, keepdims=True) + 1e-6)
