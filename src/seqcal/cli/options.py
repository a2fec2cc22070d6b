"""The options that the commands share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seqcal.cli.terminal import note

if TYPE_CHECKING:
    from seqcal.readers import Columns, Predictions

MOST_BINS = 1000
FILE_HELP = "A table of predictions, an .npz of logits, or a recogniser's output."


def _input(flag: str, metavar: str | None, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Reading the input")


def _column(holds: str) -> Any:
    return typer.Option(
        metavar="COLUMN", help=f"The column of {holds}.", rich_help_panel="Other column names"
    )


File = Annotated[Path, typer.Argument(metavar="FILE", help=FILE_HELP)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, in fractions.")]
Bins = Annotated[int, typer.Option(min=1, max=MOST_BINS, help="Bins of ECE, ACE and MCE.")]


@dataclass(frozen=True)
class Input:
    file_format: Annotated[
        str | None,
        _input(
            "--format",
            "FORMAT",
            "csv, tsv, jsonl, parquet, npz, tesseract, paddleocr, whisper, ctm, conll or dude, "
            "where the file doesn't show which.",
        ),
    ] = None
    references: Annotated[
        Path | None, _input("--references", "FILE", "The right answers, matched by id.")
    ] = None
    normalize: Annotated[
        bool,
        _input("--normalize", None, "Compare texts without case, accents, spaces and punctuation."),
    ] = False
    slices: Annotated[
        list[str] | None,
        _input("--slice", "COLUMN", "Also report on each value of a column. Repeatable."),
    ] = None
    group: Annotated[
        str | None,
        _input("--group", "COLUMN", "Items that may err together, such as a page or a speaker."),
    ] = None
    scale: Annotated[
        str | None,
        _input("--scale", "SCALE", "The scores' form: probability, percent, log, log10 or logit."),
    ] = None
    score: Annotated[
        str | None,
        _input("--score", "NAME", "The confidence to take from logits, or from a line's words."),
    ] = None
    unit: Annotated[
        str | None,
        _input("--unit", "UNIT", "An item of a recogniser's output: word, line or whole."),
    ] = None
    min_anls: Annotated[
        float | None,
        _input("--min-anls", "FRACTION", "Judge answers by ANLS: right from this on, often 0.5."),
    ] = None
    combine: Annotated[
        str | None,
        _input(
            "--combine",
            "STRATEGY",
            "A document's class from its pages: "
            "first, second, last, max_confidence, soft_voting or hard_voting.",
        ),
    ] = None
    page_temperature: Annotated[
        list[float] | None,
        _input("--page-temperature", "T", "Calibrate pages first. Repeat it for later pages."),
    ] = None
    confidence: Annotated[str | None, _column("confidences")] = None
    correct: Annotated[str | None, _column("outcomes: 1 or 0, true or false")] = None
    prediction: Annotated[str | None, _column("the model's answers")] = None
    reference: Annotated[str | None, _column("the right answers")] = None
    id: Annotated[str | None, _column("the items' names")] = None

    def read(self, path: Path, by: str | None = None, **needs: Any) -> "Predictions":
        """`by` is one more category. `needs` are further arguments of `read_predictions`."""
        from seqcal.auditing.subject import check_slices
        from seqcal.readers import read_predictions

        predictions = read_predictions(
            path,
            self.columns,
            file_format=self.file_format,
            references=self.references,
            normalize=self.normalize,
            scale=self.scale,
            score=self.score,
            unit=self.unit,
            combine=self.combine,
            page_temperature=self.page_temperature or (),
            min_anls=self.min_anls,
            categories=[*self.slice_by, *filter(None, [self.group, by])],
            **needs,
        )
        predictions.group = self.group or predictions.group
        for column in self.slice_by:
            check_slices(f"{path}, column {column!r}", predictions.categories[column])
        note(predictions.notes)
        return predictions

    @property
    def columns(self) -> "Columns":
        from seqcal.readers import Columns

        return Columns(self.confidence, self.correct, self.prediction, self.reference, self.id)

    @property
    def slice_by(self) -> Sequence[str]:
        return self.slices or ()


def _fitting(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=text, rich_help_panel="Calibrator and threshold"
    )


@dataclass(frozen=True)
class Fitting:
    max_error: Annotated[
        float, _fitting("--max-error", "FRACTION", "The error allowed among accepted items.")
    ] = 0.01
    level: Annotated[
        float, _fitting("--level", "FRACTION", "The chance that the threshold keeps to it.")
    ] = 0.95
    use: Annotated[
        list[str] | None,
        _fitting("--use", "NAME", "Use this calibrator. Repeat it to choose among several."),
    ] = None
    features: Annotated[
        list[str] | None,
        _fitting("--feature", "COLUMN", "A number for the learned calibrator. Repeatable."),
    ] = None
    by: Annotated[
        str | None,
        _fitting("--by", "COLUMN", "A calibrator and a threshold for each value, such as a field."),
    ] = None

    def settings(self) -> dict[str, Any]:
        """The arguments of `calibrate`, checked before any long read."""
        from seqcal.thresholds.certificate import check_promise

        check_promise(self.max_error, self.level)
        use = self.use[0] if self.use and len(self.use) == 1 else self.use or None
        return {"max_error": self.max_error, "level": self.level, "use": use}
