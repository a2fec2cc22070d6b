"""Finds samples that reappear in a test set, even if they were cropped afresh."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

import cv2
import numpy as np
from cv2.typing import MatLike

from seqcal.data.images import decode
from seqcal.data.source import Sample

# On the English sets, fresh crops of one photograph mostly score over 0.99. Around this value
# lie other shots of the same sign, and from about 0.93 down the same word on other signs.
MIN_LIKENESS = 0.95
MAX_COLOUR_GAP = 30  # between mean colours, in levels of 255; spares most pairs the alignment
# Unbounded, a common label's pairs grow as the square of the data. On the English sets a sample
# has at most 50 candidates, and its match is among the nearest 15.
MOST_ALIGNED = 64
SKETCH = (6, 2)

WIDTH, HEIGHT = 96, 32
MARGIN_X, MARGIN_Y = 12, 5  # left out of the comparison, since two crops differ at their edges
# Heavy blur lets the alignment cross a large offset, but can lead it astray.
BLUR_SCHEDULES = ((15, 3), (5,))
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


class _Thumbnails:
    """Of the test samples that have one label."""

    def __init__(self, files: list[bytes]) -> None:
        self._pixels = list(map(_thumbnail, files))
        self._colours = np.array(list(map(cv2.mean, self._pixels)))
        self._sketches = np.array(list(map(_sketch, self._pixels)))

    def like(self, ours: MatLike) -> list[MatLike]:
        """Those that are worth aligning with it, the nearest first."""
        gaps = np.abs(self._colours - cv2.mean(ours)).max(axis=1)
        distances = np.abs(self._sketches - _sketch(ours)).sum(axis=1)
        order = distances.argsort(kind="stable")
        return [self._pixels[n] for n in order[gaps[order] <= MAX_COLOUR_GAP][:MOST_ALIGNED]]


class Overlap:
    """A sample reappears if a test sample has its label and, once aligned, its picture."""

    def __init__(self, test: Iterable[Sample]) -> None:
        self._files: dict[str, list[bytes]] = defaultdict(list)
        for sample in test:
            self._files[sample.label].append(sample.data)
        self._thumbnails: dict[str, _Thumbnails] = {}

    def __contains__(self, sample: object) -> bool:
        if not isinstance(sample, Sample) or sample.label not in self._files:
            return False
        if sample.label not in self._thumbnails:
            self._thumbnails[sample.label] = _Thumbnails(self._files[sample.label])
        ours = _thumbnail(sample.data)
        candidates = self._thumbnails[sample.label].like(ours)
        return any(_same_picture(ours, theirs) for theirs in candidates)


def _thumbnail(data: bytes) -> MatLike:
    return cv2.resize(decode(data), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def _sketch(thumbnail: MatLike) -> MatLike:
    """So coarse that a fresh crop hardly changes it."""
    return cv2.resize(thumbnail, SKETCH, interpolation=cv2.INTER_AREA).astype(np.int16).ravel()


def _same_picture(ours: MatLike, theirs: MatLike) -> bool:
    whole = ours.astype(np.float32)
    middle = theirs[MARGIN_Y:-MARGIN_Y, MARGIN_X:-MARGIN_X].astype(np.float32)
    return any(_likeness(view, middle) >= MIN_LIKENESS for view in _aligned(whole, middle))


def _aligned(whole: MatLike, middle: MatLike) -> Iterator[MatLike]:
    """Views of `whole` that may match `middle`: as it lies, then shifted and stretched to fit."""
    yield whole[MARGIN_Y:-MARGIN_Y, MARGIN_X:-MARGIN_X]
    target, source = _centred_grey(middle), _centred_grey(whole)
    everywhere = np.ones(source.shape, np.uint8)
    for blurs in BLUR_SCHEDULES:
        warp: MatLike = np.array([[1, 0, MARGIN_X], [0, 1, MARGIN_Y]], np.float32)
        with suppress(cv2.error):  # how OpenCV says that the alignment did not converge
            for blur in blurs:
                _, warp = cv2.findTransformECC(
                    target, source, warp, cv2.MOTION_AFFINE, STOP, everywhere, blur
                )
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            yield cv2.warpAffine(whole, warp, target.shape[::-1], None, flags, cv2.BORDER_REPLICATE)


def _centred_grey(image: MatLike) -> MatLike:
    """Faint text on a bright ground aligns only once the ground's level is taken off."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    return grey - np.float32(grey.mean())


def _likeness(first: MatLike, second: MatLike) -> float:
    """1 for equal pictures. Unlike a correlation, it falls when colour or contrast differs."""
    first, second = (cv2.GaussianBlur(image, (3, 3), 0) for image in (first, second))
    contrast = sum(np.square(cv2.meanStdDev(image)[1]).mean() for image in (first, second))
    return float(1 - np.square(first - second).mean() / (contrast + 1e-3))
