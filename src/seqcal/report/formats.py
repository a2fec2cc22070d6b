"""How values are written on the page: the templates' filters."""

from datetime import datetime

_MINUS = "\N{MINUS SIGN}"


def percent(fraction: float, signed: bool = False) -> str:
    return format(100 * fraction, "+.2f" if signed else ".2f").replace("-", _MINUS)


def tick(fraction: float) -> str:
    return f"{100 * fraction:g}"


def grouped(count: int) -> str:
    return f"{count:,}"


def short(count: int) -> str:
    """A round count in few characters: 10k, 1M."""
    for size, suffix in ((10**6, "M"), (10**3, "k")):
        if count >= size:
            return f"{count / size:g}{suffix}"
    return str(count)


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def moment(iso_time: str) -> str:
    time = datetime.fromisoformat(iso_time)
    return f"{time.day} {time:%B %Y, %H:%M %Z}".strip()


FILTERS = {
    function.__name__: function for function in (percent, tick, grouped, short, duration, moment)
}
