"""Decides which samples of a split are kept, and with what label."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Literal

from seqcal.data.media import MEDIA, MediumName
from seqcal.data.source import Sample
from seqcal.errors import InputError, UnusableError
from seqcal.text import Alphabet

Split = Literal["train", "validation", "test"]


@dataclass(frozen=True)
class Sieve:
    split: Split
    alphabet: Alphabet
    max_length: int
    tested: Container[Sample] = ()
    medium: MediumName = "image"
    fold: Callable[[str], str] | None = None
    """A benchmark's own rule for labels. By default, the alphabet's."""

    def sift(self, raw: Sample) -> Sample:
        """The sample as it is stored, or with the reason for leaving it out."""
        if raw.left_out or not raw.data:
            return raw._replace(left_out=raw.left_out or f"missing {self.medium}")
        try:
            seconds = self._inspect(raw.data)
        except UnusableError as error:
            return raw._replace(left_out=str(error))
        except InputError:
            return raw._replace(left_out=f"undecodable {self.medium}")
        label = (self.fold or self.alphabet.normalize)(raw.label)
        sample = raw._replace(label=label, seconds=seconds)
        return sample._replace(left_out=self._objection(sample))

    @cached_property
    def _inspect(self) -> Callable[[bytes], float]:
        return resolve_name(MEDIA[self.medium].inspect)

    def _objection(self, sample: Sample) -> str:
        if self.split == "test":  # whatever its label, so that test sets keep their sizes
            return ""
        if not sample.label:
            return "empty label"
        if len(sample.label) > self.max_length:
            return "label too long"
        # Validation keeps these, since a model will meet them, and misread them, in the test too.
        if self.split == "train" and not self.alphabet.can_write(sample.label):
            return "symbol outside the alphabet"
        return "also in a test set" if sample in self.tested else ""
