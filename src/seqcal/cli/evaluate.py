"""`seqcal evaluate`: the metrics of a model's outputs, with intervals."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seqcal.cli.options import AsJson, Bins, File, Input
from seqcal.cli.spreading import spread_options
from seqcal.cli.terminal import figure, interval, print_json, row_name, say, stacked, table
from seqcal.report.glossary import GLOSSARY

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.auditing.evaluation import Evaluation


def _setting(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="One more ECE, your way")


@dataclass(frozen=True)
class CustomEce:
    scheme: Annotated[
        str | None, _setting("--ece-scheme", "SCHEME", "Bins of equal_range or equal_mass.")
    ] = None
    within: Annotated[
        tuple[float, float] | None,
        _setting("--ece-range", "LOW HIGH", "Count only confidences in this range."),
    ] = None
    proxy: Annotated[
        str | None,
        _setting("--ece-proxy", "PROXY", "A bin's confidence: mean, lower, center or upper."),
    ] = None
    closed: Annotated[
        str | None, _setting("--ece-closed", "SIDE", "The edge in each bin: right or left.")
    ] = None
    p: Annotated[float | None, _setting("--ece-p", "P", "The norm of the gaps: 1, 2, inf.")] = None


@spread_options
def evaluate(
    file: File,
    reading: Input,
    custom: CustomEce,
    as_json: AsJson = False,
    bins: Bins = 15,
    top: Annotated[
        int | None, typer.Option(metavar="R", min=1, help="The r of class logits' top-r ECE.")
    ] = None,
    canonical: Annotated[
        bool, typer.Option("--canonical", help="Add the canonical error of up to 5 classes.")
    ] = False,
    within_edits: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=0, help="Also count texts within N edits as right."),
    ] = None,
    ood: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Outputs on out-of-distribution items, unlabelled."),
    ] = None,
) -> None:
    """Measure accuracy, calibration and failure prediction, with 95% intervals."""
    from seqcal.auditing import evaluation

    predictions = reading.read(file, distances=bool(within_edits))
    bare = replace(reading, references=None, slices=None)
    result = evaluation.evaluate(
        predictions,
        slices=reading.slice_by,
        bins=bins,
        custom_ece={name: value for name, value in asdict(custom).items() if value is not None},
        top=top,
        canonical=canonical,
        within_edits=within_edits or (),
        ood=bare.read(ood, labelled=False) if ood else None,
    )
    if as_json:
        print_json(result.as_json())
        return
    say(f"{file}: {result.n:,} items, right where {predictions.judged_by}", "")
    say(_metrics(result), "", result.verdict)
    if result.within_edits:
        say("", _parts("Edits allowed", {str(n): each for n, each in result.within_edits.items()}))
    for column, parts in result.slices.items():
        say("", _parts(column, parts))


def _metrics(result: "Evaluation") -> "Table":
    made = table("Metric", "%", "95% interval")
    made.add_column("Meaning", style="dim")
    for name, (label, meaning, percent) in GLOSSARY.items():
        if estimate := result.metrics.get(name):
            ends = "" if name == "ece_floor" else interval(estimate, percent=percent)
            made.add_row(label, figure(estimate.value, percent=percent), ends, meaning)
    return made


def _parts(subject: str, parts: dict[str, "Evaluation"]) -> "Table":
    # ANLS takes the place of the accuracy made from it, since both would not fit in a line.
    graded = all("anls" in part.metrics for part in parts.values())
    quality = "anls" if graded else "accuracy"
    headings = f"{GLOSSARY[quality].label} %", "Confidence %", "ECE %", "ECE floor %"
    made = table(subject, "Items", *headings)
    for name, part in parts.items():
        made.add_row(
            row_name(name),
            f"{part.n:,}",
            *(stacked(part.metrics[key]) for key in (quality, "mean_confidence", "ece")),
            figure(part.metrics["ece_floor"].value),
        )
    return made
