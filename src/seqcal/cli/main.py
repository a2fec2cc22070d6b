"""Gathers the subcommands. Each imports its heavy libraries itself, so that none slows another."""

import typer

from seqcal.errors import exit_on_input_error

app = typer.Typer(
    help="Tell whether a recogniser's confidence can be trusted, and make it trustworthy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    with exit_on_input_error():
        app()
