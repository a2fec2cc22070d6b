"""Faults that the user can mend, as opposed to bugs."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause."""


class UnusableError(InputError):
    """A file that is sound, but past a limit. The message is the reason that reports count."""


class DivergedError(InputError):
    """A training whose numbers stopped being finite."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the training diverged: {cause}; lower its learning_rate")
        self.cause = cause


def nearest(name: object, valid: Iterable[str]) -> str:
    """The hint that follows an unknown name: the closest valid one, or else all of them."""
    choices = list(valid)
    folded = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(str(name).lower(), folded, n=1, cutoff=0.5):
        return f"did you mean '{folded[close[0]]}'?"
    return f"choose from: {', '.join(choices)}" if choices else "none is taken here"


@contextmanager
def placed(place: object) -> Iterator[None]:
    """Say where the fault lies, for code that doesn't know."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    """End the program with a plain message, not a traceback, where the user can mend the fault."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
