"""`seqcal apply`: a calibrated confidence, and accept or review, for each new item."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqcal.cli.options import AsJson, File, Input
from seqcal.cli.outputs import check_output
from seqcal.cli.shares import acceptance, acceptance_tables
from seqcal.cli.spreading import spread_options
from seqcal.cli.terminal import note, print_json, say

if TYPE_CHECKING:
    from seqcal.calibrators.calibration import Calibration
    from seqcal.calibrators.fields import FieldCalibration


@spread_options
def apply(
    calibrator: Annotated[
        Path, typer.Argument(metavar="CALIBRATOR.json", help="What `seqcal calibrate` saved.")
    ],
    file: File,
    out: Annotated[
        Path, typer.Option(metavar="SCORED.csv", help="The result: a .csv, .tsv or .parquet file.")
    ],
    reading: Input,
    prefix: Annotated[str, typer.Option(help="Begins the names of the two new columns.")] = "",
    trust: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE:OBJECT", help="Let the file import your own calibrator."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add a calibrated confidence and a decision to each item. No labels are needed."""
    from seqcal.auditing.scoring import scored_rows
    from seqcal.auditing.sheets import write_rows, writer_for
    from seqcal.calibrators.fields import FieldCalibration, load_calibration
    from seqcal.readers.formats import format_of
    from seqcal.readers.request import Request

    check_output(out, calibrator, file, reading.references)
    writer_for(out)
    calibration = load_calibration(calibrator, trust or ())
    by = calibration.by if isinstance(calibration, FieldCalibration) else None
    file_format = format_of(Request(file, reading.columns), reading.file_format)
    reading = _as_when_fitted(reading, calibration, file_format)
    # Logits give their own features, and have no rows that would carry their answers.
    logits = file_format == "npz"
    features = () if logits else calibration.features
    predictions = reading.read(file, by, labelled=False, features=features, keep_texts=logits)
    applied = calibration.apply(predictions)
    write_rows(out, scored_rows(file, predictions, applied, prefix))

    n, accepted, drift = len(predictions), int(applied.accepted.sum()), applied.drift
    slices = acceptance(predictions, applied.accepted, [*filter(None, [by]), *reading.slice_by])
    if isinstance(calibration, FieldCalibration):
        note(calibration.reviewed(predictions))
    elif not calibration.certificate or calibration.certificate.threshold is None:
        note([f"{calibrator} has no certified threshold, so every item goes to review"])
    if drift.drifted:
        note([drift.explanation], "warning")
    if as_json:
        counts = {"n": n, "accepted": accepted, "drift": asdict(drift) | {"drifted": drift.drifted}}
        print_json(counts | ({"slices": slices} if slices else {}))
        return
    say(f"{file}: {n:,} items, {accepted:,} accepted ({accepted / max(n, 1):.1%})")
    if not drift.drifted:
        say(drift.explanation)
    say(*acceptance_tables(slices), f"Saved to {out}")


def _as_when_fitted(
    reading: Input, calibration: "Calibration | FieldCalibration", file_format: str
) -> Input:
    """The options that shaped the fitted confidences fill in for any that are left out."""
    fitted = calibration.origin.options(file_format) if calibration.origin else {}
    if file_format == "npz" and calibration.source.score:  # it may have been fitted in Python
        fitted["score"] = calibration.source.score
    return replace(reading, **{k: v for k, v in fitted.items() if not getattr(reading, k)})
