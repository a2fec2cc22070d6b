"""Finds fonts by name, and sets lines of text in them."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from seqcal.data.images import Pixels
from seqcal.errors import InputError, nearest

CAP_HEIGHT = 24
NO_CHARACTER = "\uffff"  # which a font draws as it does any that it lacks
FONT_PACKAGES = ("matplotlib", "font_roboto", "font_source_sans_pro", "font_source_serif_pro")
SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/share/texmf/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
)


def find_fonts(names: Sequence[str], data_root: Path, install: str | None = None) -> list[Path]:
    """Fonts are named by their file, without its extension."""
    known = _fonts_under(data_root / "fonts") | _installed_fonts()
    if missing := [name for name in names if name not in known]:
        more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        remedy = f"install with: {install}" if install else nearest(missing[0], known)
        raise InputError(f"cannot find the font '{missing[0]}'{more}; {remedy}")
    return [known[name] for name in names]


@cache
def _installed_fonts() -> dict[str, Path]:
    specs = [find_spec(package) for package in FONT_PACKAGES]
    packages = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    fonts: dict[str, Path] = {}
    # The packages' copies win, since they are the same on every machine.
    for folder in [*map(Path, SYSTEM_FOLDERS), *packages]:
        fonts |= _fonts_under(folder.expanduser())
    return fonts


def _fonts_under(folder: Path) -> dict[str, Path]:
    walk = ((at, name) for at, _, names in os.walk(folder) for name in names)
    paths = [Path(at, name) for at, name in walk if name.lower().endswith((".ttf", ".otf", ".ttc"))]
    return {path.stem: path for path in sorted(paths)}


class Glyph(NamedTuple):
    ink: Pixels
    left: int
    top: int
    advance: float


class Font:
    """Keeps each glyph once drawn: pasting glyphs is many times faster than rasterising words."""

    def __init__(self, path: Path) -> None:
        try:
            large = ImageFont.truetype(path, 200, layout_engine=ImageFont.Layout.BASIC)
        except OSError as error:
            raise InputError(f"{path}: not a font that can be read: {error}") from None
        cap_height = -large.getbbox("H", anchor="ls")[1]
        if cap_height <= 0:
            raise InputError(f"{path}: the font has no Latin letters")
        self._face = large.font_variant(size=200 * CAP_HEIGHT / cap_height)
        self._path, self._lacking = path, self._rasterise(NO_CHARACTER)
        self._glyphs: dict[str, Glyph] = {}

    def line(self, text: str, tracking: float) -> Pixels:
        """The text's ink, cropped tight. `tracking` is extra space between letters, in pixels."""
        pen, placed = 0.0, []
        for char in text:
            glyph = self._glyphs.get(char) or self._keep(char)
            placed.append((round(pen) + glyph.left, glyph.top, glyph.ink))
            pen += glyph.advance + tracking
        left = min(x for x, _, _ in placed)
        top = min(y for _, y, _ in placed)
        right = max(x + ink.shape[1] for x, _, ink in placed)
        bottom = max(y + ink.shape[0] for _, y, ink in placed)
        line = np.zeros((bottom - top, right - left), np.uint8)
        for x, y, ink in placed:
            paste(line, ink, x - left, y - top)
        return line

    def _keep(self, char: str) -> Glyph:
        glyph = self._glyphs[char] = self._rasterise(char)
        # A missing mark leaves a label true, but a missing letter would not.
        if char.isalnum() and np.array_equal(glyph.ink, self._lacking.ink):
            raise InputError(f"{self._path}: the font cannot draw '{char}'; choose another")
        return glyph

    def _rasterise(self, char: str) -> Glyph:
        canvas = Image.new("L", (5 * CAP_HEIGHT, 4 * CAP_HEIGHT))
        x, y = CAP_HEIGHT, 5 * CAP_HEIGHT // 2
        ImageDraw.Draw(canvas).text((x, y), char, 255, self._face, anchor="ls")
        box = canvas.getbbox() or (x, y - 1, x + 1, y)
        ink = np.asarray(canvas.crop(box))
        return Glyph(ink, box[0] - x, box[1] - y, self._face.getlength(char))


def paste(canvas: Pixels, ink: Pixels, x: int, y: int) -> None:
    """Add ink with its corner at (x, y); what falls outside the canvas is lost."""
    ink = ink[max(-y, 0) :, max(-x, 0) :]
    x, y = max(x, 0), max(y, 0)
    area = canvas[y : y + ink.shape[0], x : x + ink.shape[1]]
    np.maximum(area, ink[: area.shape[0], : area.shape[1]], out=area)
