"""Rendered lines of Chinese as a source of samples."""

from functools import cache
from itertools import accumulate
from random import Random
from typing import ClassVar

from opencc import OpenCC
from pydantic import Field

from seqcal.chinese import FULL_WIDTH_OFFSET, common_characters, word_frequencies
from seqcal.data.render.source import RenderedWords

SHORTEST, LONGEST = 4, 9
FREQUENCY_EXPONENT = 0.5  # flattened, so that rare characters are seen often enough to learn

_to_traditional = cache(lambda: OpenCC("s2t"))


class RenderedChinese(RenderedWords):
    """Real words run together, at times with full-width digits or in traditional forms."""

    widest_crop: ClassVar[int] = 248

    characters: int = Field(default=8000, ge=10)
    """How many of the commonest characters the words are made of."""

    def draw_text(self, random: Random) -> str:
        length, text = random.randint(SHORTEST, LONGEST), ""
        while len(text) < length:
            text += self._piece(random)
        text = text[:length]
        return _to_traditional().convert(text) if random.random() < 0.02 else text

    def _piece(self, random: Random) -> str:
        kind = random.random()
        if kind < 0.03:
            offset = random.choice([0, FULL_WIDTH_OFFSET])
            return "".join(chr(ord(digit) + offset) for digit in str(random.randrange(1000)))
        if kind < 0.3:  # as in names
            return random.choice(common_characters(self.characters))
        words, cumulative_weights = _vocabulary(self.characters)
        return random.choices(words, cum_weights=cumulative_weights)[0]


@cache
def _vocabulary(characters: int) -> tuple[list[str], list[float]]:
    known, frequencies = set(common_characters(characters)), word_frequencies()
    words = [word for word in frequencies if known.issuperset(word)]
    return words, list(accumulate(frequencies[word] ** FREQUENCY_EXPONENT for word in words))
