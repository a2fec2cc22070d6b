"""`seqcal pages`: every way to classify documents from their pages, side by side."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqcal.cli.options import AsJson, Bins
from seqcal.cli.terminal import figure, interval, print_json, say, table

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.documents.page_comparison import PageComparison

FILES_HELP = "An .npz with page_counts, or one of class logits for each page, the first page first."


def pages(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=FILES_HELP)],
    group: Annotated[
        str | None, typer.Option(metavar="ARRAY", help="Documents that may err together.")
    ] = None,
    scale: Annotated[
        str | None, typer.Option("--scale", metavar="SCALE", help="logit, log or probability.")
    ] = None,
    confidence: Annotated[
        str | None, typer.Option(metavar="ARRAY", help="The array of logits.")
    ] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="ARRAY", help="The array of labels.")
    ] = None,
    as_json: AsJson = False,
    bins: Bins = 15,
) -> None:
    """Compare ways to classify documents from their pages, with and without calibration."""
    from seqcal.documents.page_comparison import compare_pages
    from seqcal.readers.columns import Columns
    from seqcal.readers.pages import read_pages
    from seqcal.readers.request import Request

    columns, categories = Columns(confidence, reference=reference), [group] if group else []
    found = read_pages([Request(f, columns, scale=scale, categories=categories) for f in files])
    result = compare_pages(found.pages, found.labels, groups=found.groups, bins=bins)
    if as_json:
        print_json(result.as_json())
        return
    say(f"{result.n:,} documents, {found.pages.lengths.sum():,} pages", "", _strategies(result), "")
    say("Upper bounds count a document as right if any of the named pages is.")
    say("They use the labels, so no system reaches them, and they have no confidence.", "")
    say(_bounds(result), "")
    if not result.calibrated:
        say("There are too few documents or groups to calibrate on some and score the others.")
        return
    say("With temperatures fitted on other documents than those scored:", "")
    say(_changes(result), "", _errors(result), "")
    options = " ".join(f"--page-temperature {each:.4g}" for each in result.temperatures)
    say("To calibrate the pages of new documents:", f"  {options}")


def _strategies(result: "PageComparison") -> "Table":
    made = table("Strategy", "Accuracy %", "95% interval", "ECE %", "ECE floor %", "AURC %")
    for name, metrics in result.strategies.items():
        others = (figure(metrics[key].value) for key in ("ece", "ece_floor", "aurc"))
        accuracy = metrics["accuracy"]
        made.add_row(name, _accuracy(accuracy.value), interval(accuracy), *others)
    return made


def _bounds(result: "PageComparison") -> "Table":
    made = table("Upper bound", "Accuracy %", "95% interval")
    for name, accuracy in result.upper_bounds.items():
        made.add_row(name, _accuracy(accuracy.value), interval(accuracy))
    return made


def _changes(result: "PageComparison") -> "Table":
    made = table("Calibrated before", "Answers changed", "Accuracy %", "Gain", "95% interval")
    for name, each in result.calibrated.items():
        gain = each.change["accuracy"]
        made.add_row(
            name,
            f"{each.changed_answers:,}",
            *map(_accuracy, (each.before["accuracy"].value, gain.value)),
            interval(gain) if each.changed_answers else "",
        )
    return made


def _errors(result: "PageComparison") -> "Table":
    made = table("ECE %, calibrated", "Never", "Before combining", "After", "Both")
    for name, each in result.calibrated.items():
        stages = result.strategies[name], each.before, each.after, each.both
        made.add_row(name, *(figure(metrics["ece"].value) for metrics in stages))
    return made


def _accuracy(value: float) -> str:
    """Strategies often differ by only a few documents."""
    return f"{100 * value:.3f}"
