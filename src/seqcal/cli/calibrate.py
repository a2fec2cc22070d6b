"""`seqcal calibrate`: choose a calibrator and certify a threshold, for `seqcal apply`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import seqcal
from seqcal.cli.fields import field_summary
from seqcal.cli.options import AsJson, File, Fitting, Input
from seqcal.cli.outputs import check_output
from seqcal.cli.shares import acceptance, acceptance_tables
from seqcal.cli.spreading import spread_options
from seqcal.cli.terminal import figure, print_json, say, table

if TYPE_CHECKING:
    from rich.table import Table

    from seqcal.calibrators.calibration import Calibration
    from seqcal.calibrators.fields import FieldCalibration


@spread_options
def calibrate(
    file: File,
    out: Annotated[Path, typer.Option(metavar="CALIBRATOR.json", help="Where to save it.")],
    reading: Input,
    fitting: Fitting,
    as_json: AsJson = False,
) -> None:
    """Choose a calibrator by cross-validation, and certify a threshold for skipping review."""
    check_output(out, file, reading.references)
    settings = fitting.settings()
    predictions = reading.read(file, fitting.by, features=fitting.features or ())
    calibration = (
        seqcal.calibrate_fields(predictions, fitting.by, **settings)
        if fitting.by
        else seqcal.calibrate(predictions, **settings)
    )
    calibration.save(out)
    slices = {}
    if reading.slice_by:
        accepted = calibration.apply(predictions).accepted
        slices = acceptance(predictions, accepted, reading.slice_by)
    if as_json:
        outcome = _outcome(calibration)
        print_json({"n": len(predictions), **outcome, **({"slices": slices} if slices else {})})
        return
    say(f"{file}: {len(predictions):,} items, right where {predictions.judged_by}", "")
    if isinstance(calibration, seqcal.FieldCalibration):
        say(*field_summary(calibration))
    else:
        say(_comparison(calibration), "", f"Chosen: {calibration.use}.")
        if certificate := calibration.certificate:
            say(certificate.explanation)
            if (threshold := certificate.threshold) is not None:
                say(f"It accepts a {calibration.threshold_on} confidence of {threshold} or more.")
    say(*acceptance_tables(slices), f"Saved to {out}")


def _outcome(calibration: "Calibration | FieldCalibration") -> dict[str, Any]:
    if not isinstance(calibration, seqcal.FieldCalibration):
        return calibration.model_dump(include={"use", "certificate", "threshold_on", "comparison"})
    fields = {
        name: _outcome(own) | {"shared": calibration.borrows(name)}
        for name, own in calibration.fields.items()
    }
    return {"by": calibration.by, "fields": fields}


def _comparison(calibration: "Calibration") -> "Table":
    made = table("Calibrator", "Held-out Brier %", "Gain", "Standard error")
    for name, each in calibration.comparison.items():
        made.add_row(name, *map(figure, (each.brier, each.gain, each.standard_error)))
    return made
