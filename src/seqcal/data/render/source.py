"""Rendered words as a source of samples."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import ClassVar
from zlib import crc32

from pydantic import Field, PositiveInt

from seqcal.data.render.appearance import photograph
from seqcal.data.render.fonts import Font, find_fonts
from seqcal.data.render.layout import lay_out
from seqcal.data.render.words import draw_text
from seqcal.data.source import Part, Sample, Source, shares

_font = cache(Font)


class RenderedWords(Source):
    synthetic: ClassVar[bool] = True
    widest_crop: ClassVar[int] = 124

    name: str
    """The dataset's name. It seeds the words too, so that two names never give the same images."""
    count: PositiveInt
    fonts: list[str] = Field(min_length=1)
    install_fonts: str | None = Field(default=None, exclude=True)
    """The command to suggest when a font is missing. It is never run."""
    difficulty: float = Field(default=1.0, ge=0, le=2)
    """Scales clutter, perspective, texture, blur and noise. 1 resembles street photographs."""

    def files(self, data_root: Path) -> list[Path]:
        return find_fonts(self.fonts, data_root, self.install_fonts)

    def dataset_names(self, data_root: Path) -> list[str]:
        return [self.name]

    def origins(self, data_root: Path) -> list[str]:
        return [f"the rendered words named '{self.name}'"]

    def stamp(self, data_root: Path) -> list[object]:
        """By content, so that installing the same fonts again outdates nothing."""
        return [crc32(path.read_bytes()) for path in self.files(data_root)]

    def parts(self, data_root: Path) -> Iterator[Part]:
        fonts = self.files(data_root)
        return (partial(self._render, fonts, numbers) for numbers in shares(range(self.count)))

    def draw_text(self, random: Random) -> str:
        return draw_text(random)

    def _render(self, fonts: list[Path], numbers: Sequence[int]) -> Iterator[Sample]:
        random = Random(f"{self.name}/{numbers[0]}")
        for number in numbers:
            text, font = self.draw_text(random), _font(random.choice(fonts))
            ink = lay_out(text, font, self.difficulty, random, self.draw_text, self.widest_crop)
            image = photograph(ink, self.difficulty, random)
            yield Sample(f"{self.name}/{number + 1}", self.name, text, image)
