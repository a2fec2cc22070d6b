"""How values are written on the page: the templates' filters."""

import unicodedata
from datetime import datetime

_MINUS = "\N{MINUS SIGN}"


def percent(fraction: float, signed: bool = False) -> str:
    return format(100 * fraction, "+.2f" if signed else ".2f").replace("-", _MINUS)


def tick(fraction: float) -> str:
    return f"{100 * fraction:g}".replace("-", _MINUS)


def decimal(number: float | None) -> str:
    return "\N{EN DASH}" if number is None else f"{number:.2f}".replace("-", _MINUS)


def ratio(factor: float) -> str:
    """Two significant digits, with no exponent: 1.5, 40, 1,200."""
    return f"{float(f'{factor:.2g}'):,.10g}"


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}" if character else "gap"


def symbol(character: str) -> str:
    """A symbol of the alphabet, with a stand-in for a gap and for what can't be seen alone."""
    if unicodedata.category(character or " ").startswith("M"):
        return "\N{DOTTED CIRCLE}" + character
    stand_ins = {"": "\N{EMPTY SET}", " ": "\N{OPEN BOX}"}
    return stand_ins.get(character, character if character.isprintable() else "\N{WHITE SQUARE}")


def printable(text: str) -> str:
    """Spell out what a terminal or a browser would obey or hide."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def grouped(count: int) -> str:
    return f"{count:,}"


def short(count: float) -> str:
    """A round number in few characters: 10k, 1M."""
    for size, suffix in ((10**6, "M"), (10**3, "k")):
        if count >= size:
            return f"{count / size:g}{suffix}"
    return f"{count:g}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def moment(iso_time: str) -> str:
    time = datetime.fromisoformat(iso_time)
    return f"{time.day} {time:%B %Y, %H:%M %Z}".strip()


_NUMBERS = (percent, tick, decimal, ratio, grouped, short, duration)
_TEXTS = (moment, code_point, symbol, printable)
FILTERS = {function.__name__: function for function in (*_NUMBERS, *_TEXTS)}
