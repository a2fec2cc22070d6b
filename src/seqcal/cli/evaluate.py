"""`seqcal evaluate`: the metrics of a table of predictions, with intervals."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from seqcal.errors import InputError

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.metrics import Estimate

MOST_SLICES = 200
MOST_BINS = 1000
METRIC_LABELS = {
    "accuracy": ("Accuracy", "answers that are right"),
    "mean_confidence": ("Mean confidence", "the accuracy that the model claims"),
    "ece": ("ECE", "mean gap between the two, by bin"),
    "ece_floor": ("ECE noise floor", "ECE that chance alone can reach"),
    "ace": ("ACE", "ECE with bins of equal size"),
    "mce": ("MCE", "largest gap of a bin"),
    "aurc": ("AURC", "mean error over all thresholds"),
    "e_aurc": ("E-AURC", "AURC beyond a perfect ranking's"),
}


class Measured(NamedTuple):
    n: int
    metrics: dict[str, "Estimate"]

    def as_json(self) -> dict[str, Any]:
        return {"n": self.n, "metrics": {name: e._asdict() for name, e in self.metrics.items()}}


Slices = dict[str, dict[str, Measured]]


def _column_option(holds: str) -> Any:
    return typer.Option(
        metavar="COLUMN", help=f"The column of {holds}.", rich_help_panel="Other column names"
    )


def evaluate(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A table with 'confidence', and either 'correct' or 'prediction' and 'reference'.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, in fractions.")] = False,
    file_format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="csv, tsv, jsonl or parquet, where the file's name doesn't say.",
        ),
    ] = None,
    normalize: Annotated[
        bool,
        typer.Option(
            "--normalize", help="Compare texts without case, accents, spaces and punctuation."
        ),
    ] = False,
    slice_by: Annotated[
        list[str] | None,
        typer.Option(
            "--slice", metavar="COLUMN", help="Also measure each value of a column. Repeatable."
        ),
    ] = None,
    bins: Annotated[int, typer.Option(min=1, max=MOST_BINS, help="Bins of ECE, ACE, MCE.")] = 15,
    confidence: Annotated[str | None, _column_option("probabilities, from 0 to 1")] = None,
    correct: Annotated[str | None, _column_option("outcomes: 1 or 0, true or false")] = None,
    prediction: Annotated[str | None, _column_option("the model's answers")] = None,
    reference: Annotated[str | None, _column_option("the right answers")] = None,
) -> None:
    """Measure accuracy and calibration, with 95% intervals."""
    from seqcal.metrics import summarize
    from seqcal.metrics.samples import Samples
    from seqcal.readers import Columns, read_predictions

    def measure(samples: Samples) -> Measured:
        return Measured(len(samples.correct), summarize(*samples, bins=bins))

    predictions = read_predictions(
        file,
        Columns(confidence, correct, prediction, reference),
        file_format=file_format,
        normalize=normalize,
        categories=slice_by or (),
    )
    for column, (names, _) in predictions.categories.items():
        if len(names) > MOST_SLICES:
            raise InputError(
                f"{file}, column {column!r}: it has {len(names):,} different values, "
                f"and --slice takes at most {MOST_SLICES}"
            )
    for note in predictions.notes:
        print(f"note: {_printable(note)}", file=sys.stderr)

    whole = measure(Samples(predictions.confidence, predictions.correct))
    slices = {
        column: {name: measure(part) for name, part in predictions.slices(column).items()}
        for column in predictions.categories
    }
    if as_json:
        _print_json(whole, slices)
    else:
        heading = f"{file}: {whole.n:,} items, right where {predictions.judged_by}"
        _print_tables(heading, whole, slices)


def _print_json(whole: Measured, slices: Slices) -> None:
    result = whole.as_json()
    if slices:
        result["slices"] = {
            column: {name: part.as_json() for name, part in parts.items()}
            for column, parts in slices.items()
        }
    print(json.dumps(result, indent=2))


def _print_tables(heading: str, whole: Measured, slices: Slices) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_printable(heading), end="\n\n", soft_wrap=True)
    table = _table("Metric", "%", "95% interval")
    table.add_column("Meaning", style="dim")
    for name, (label, meaning) in METRIC_LABELS.items():
        estimate = whole.metrics[name]
        interval = "" if name == "ece_floor" else _interval(estimate)
        table.add_row(label, _percent(estimate.value), interval, meaning)
    console.print(table, "", _verdict(whole.metrics), sep="\n")

    for column, parts in slices.items():
        table = _table(
            _printable(column), "Items", "Accuracy %", "Confidence %", "ECE %", "ECE floor %"
        )
        for name, (n, metrics) in parts.items():
            table.add_row(
                _printable(name) or "(empty)",
                f"{n:,}",
                *(_stacked(metrics[key]) for key in ("accuracy", "mean_confidence", "ece")),
                _percent(metrics["ece_floor"].value),
            )
        console.print("", table)


def _table(subject: str, *figures: str) -> "Table":
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(subject, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _verdict(metrics: dict[str, "Estimate"]) -> str:
    if metrics["ece"].value <= metrics["ece_floor"].value:
        return "ECE is within its noise floor: these items show no miscalibration."
    return "ECE is above its noise floor: confidence is miscalibrated."


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _interval(estimate: "Estimate") -> str:
    return f"{_percent(estimate.low)}-{_percent(estimate.high)}"


def _stacked(estimate: "Estimate") -> str:
    return f"{_percent(estimate.value)}\n({_interval(estimate)})"


def _printable(text: str) -> str:
    """Spell out what a terminal would obey, hide or fail to encode."""
    visible = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    encoding = sys.stdout.encoding or "utf-8"
    return visible.encode(encoding, "backslashreplace").decode(encoding)
