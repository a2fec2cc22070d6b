"""Degraded copies of the validation images, which show the fit how a model fails on worse ones."""

from zlib import crc32

from seqcal.data.images import decode, encode

QUALITIES = range(2, 15)


def compressed(data: bytes) -> bytes:
    """As a very poor JPEG: harm of another kind than the paper's noise, blur, spatter or colour."""
    return encode(decode(data), QUALITIES[crc32(data) % len(QUALITIES)])
