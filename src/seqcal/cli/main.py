"""Gathers the subcommands. Each imports its heavy libraries itself, so that none slows another."""

import atexit
import gc

import typer

from seqcal.cli.apply import apply
from seqcal.cli.audit import audit
from seqcal.cli.calibrate import calibrate
from seqcal.cli.evaluate import evaluate
from seqcal.cli.pages import pages
from seqcal.cli.recognize import recognize
from seqcal.cli.run import run
from seqcal.errors import exit_on_input_error

app = typer.Typer(
    help="Tell whether a recogniser's confidence can be trusted, and make it trustworthy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run)
for command in (recognize, evaluate, calibrate, apply, audit, pages):
    app.command()(command)


def main() -> None:
    # Searching the libraries' own objects for garbage would take a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    with exit_on_input_error():
        app()
