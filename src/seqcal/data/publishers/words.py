"""What an annotation says of an image, and the standard reasons for leaving a word out."""

from typing import NamedTuple

from seqcal.data.publishers.outlines import Outline

IGNORE_MARK = "###"
IGNORED = "marked to ignore"


class Crop(NamedTuple):
    """An image that the publisher has already cut to one word."""

    image: str
    label: str
    left_out: str = ""


class Word(NamedTuple):
    """A word, or a line of text, within a scene."""

    label: str
    outline: Outline
    left_out: str = ""


class Scene(NamedTuple):
    image: str
    words: list[Word]


def marked_word(label: str, outline: Outline, flagged: bool) -> Word:
    """For the sets that mark unreadable text by a flag, by a label of `###`, or by both."""
    return Word(label, outline, IGNORED if flagged or label == IGNORE_MARK else "")


def standard_filter(label: str, *, short_words: bool) -> str:
    """Why the usual versions of IC03 and IC13 leave a word out. Empty if they keep it."""
    if not (label.isascii() and label.isalnum()):
        return "not only letters and digits"
    return "" if short_words or len(label) >= 3 else "under three characters"
