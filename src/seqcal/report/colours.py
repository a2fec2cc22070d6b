"""One colour for each method. No set this large is safe by itself, so marks are labelled too."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count

from seqcal.names import BASE, CONTROL

# Fixed, so that two reports can be read side by side. The references are neutral.
_KNOWN = {
    BASE: "#8c939d",
    CONTROL: "#2b313a",
    "bs": "#8c564b",
    "ls": "#0072b2",
    "fl": "#009e73",
    "er": "#56b4e9",
    "mbls": "#332288",
    "mdca": "#999933",
    "gls": "#1b5e20",
    "casls": "#9467bd",
    "pssr": "#d5381e",
    "pssr-perception": "#e69f00",
    "pssr-semantic": "#e377c2",
    "pssr-uniform": "#882255",
    "pssr-random": "#c9a27e",
}
_SPARE = ("#00c2c7", "#6cc417", "#c400c4", "#3d5afe")
_GOLDEN_ANGLE = 137.5


def palette(methods: Sequence[str]) -> dict[str, str]:
    """The CSS variables that hold these methods' colours, and those of the paper's methods."""
    others = (method for method in methods if method not in _KNOWN)
    colours = _KNOWN | dict(zip(others, _spare_colours(), strict=False))
    return {_variable(method): value for method, value in colours.items()}


def colour(method: str) -> str:
    """The style that gives an element, and all within it, a method's colour."""
    return f"--method: var({_variable(method)}, gray)"


def _variable(method: str) -> str:
    # A user's name may hold anything, and CSS names may not.
    return "--m" + hashlib.sha256(method.encode()).hexdigest()[:8]


def _spare_colours() -> Iterator[str]:
    yield from _SPARE
    for index in count():
        yield f"hsl({(25 + index * _GOLDEN_ANGLE) % 360:g} 70% 45%)"
